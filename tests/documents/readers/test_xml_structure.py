import pytest

from mathgrep.documents.readers import xml

X = "<math><mi>x</mi></math>"


@pytest.fixture
def read(write):
    return lambda text: xml.read(write("book.xml", text)).documents[0].passages


@pytest.fixture
def module(read):
    return lambda text: read(f'<document xmlns="http://cnx.rice.edu/cnxml">{text}</document>')


def flat(passage):
    return "".join(part if isinstance(part, str) else "§" for part in passage.parts)


def exercise(problem, solution=""):
    solution = solution and f"<solution>{solution}</solution>"
    return f"<exercise><problem>{problem}</problem>{solution}</exercise>"


def linked(passages):
    """Each exercise with its instruction and its solution."""
    return [
        (
            flat(one),
            None if one.instruction is None else flat(passages[one.instruction]),
            one.solution and " ".join(map(flat, passages[slice(*one.solution)])),
        )
        for one in passages
        if one.kind == "exercise"
    ]


def test_sections_nest_and_end(module):
    *_, inner, outer = module("""<title>Waves</title><metadata><title>Waves</title></metadata>
        <section id="s"><title>Sound</title><para>In.</para></section><para>Out.</para>""")
    assert (inner.section, outer.section) == (("Waves", "Sound"), ("Waves",))


def test_exercises_have_the_instruction_of_their_group_and_their_own_solution(module):
    passages = module(f"""<section class="section-exercises"><title>Graphical</title>
        <para>Note: the unit is metres.</para><para>The data are 1 and 2.</para>
        {exercise(f"<para>{X}</para>", "<para>One.</para>")}{exercise("<para>Two?</para>")}
        {exercise('<media alt="A parabola."><image/></media>', "<para>Three.</para>")}
        <para>Sketch it.</para>{exercise("Four?", "<media><image/></media>")}</section>
        <section><title>Verbal</title>{exercise("Five?")}</section>""")
    first = "Note: the unit is metres.\nThe data are 1 and 2."
    assert linked(passages) == [
        ("§", first, "One."),
        ("Two?", first, None),
        ("A parabola.", first, "Three."),
        ("Four?", "Sketch it.", "Figure"),
        ("Five?", None, None),
    ]


def test_the_solution_of_an_empty_exercise_goes_to_no_neighbour(module):
    passages = module(
        exercise("One?") + exercise("", "A") + exercise("Two?", "B") + exercise("", "C")
    )
    assert linked(passages) == [("One?", None, None), ("Two?", None, "B")]


def test_parts_stay_in_their_exercise(module):
    items = "".join(f'<item><span class="token">{mark}</span>{X}</item>' for mark in "ⓐⓑ")
    lines = (
        f'<para><span class="token">ⓐ</span> {X}<newline/><span class="token">ⓑ</span> {X}</para>'
    )
    passages = module(exercise(f'<list list-type="enumerated">{items}</list>') + exercise(lines))
    assert list(map(flat, passages)) == ["ⓐ §\nⓑ §"] * 2


def test_a_try_it_takes_no_instruction_from_the_lesson(module):
    passages = module(
        f'<para>Solve it so.</para><note class="try">{exercise("Why?", "So.")}</note>'
    )
    assert linked(passages) == [("Try It. Why?", None, "So.")]


@pytest.mark.parametrize(
    "content",
    [
        exercise("<title>Falling</title><para>How far?</para>", "<para>Far.</para>"),
        "<para><title>Falling</title>How far?</para><para><title>Solution</title>Far.</para>",
    ],
)
def test_a_worked_example_has_its_name_and_solution(module, content):
    example, solution, after = module(f'<example id="e">{content}</example><para>After.</para>')
    assert flat(example) == "Example (Falling). How far?"
    assert (example.kind, example.blocks[0].label, example.solution) == ("example", "e", (1, 2))
    assert (solution.kind, after.kind) == ("solution", "text")


@pytest.mark.parametrize(
    ("title", "text", "kind"),
    [
        ("Newton’s Second Law of Motion", "", "theorem"),
        ("The Quadratic Formula", "", "theorem"),
        ("Definition of Continuity", "", "definition"),
        ("Momentum", "<term>momentum</term>", "definition"),
        ("Using the Chain Rule", "", "text"),
        ("The Birthday Problem", "", "text"),
    ],
)
def test_a_titled_note_keeps_its_name_and_gets_its_kind(module, title, text, kind):
    (note,) = module(f"<note><title>{title}</title><para>It is {text}.</para></note>")
    assert (note.kind, note.blocks[0].name) == (kind, title)


def test_a_glossary_entry_defines_its_term(module):
    (entry,) = module("<definition><term>bow wake</term><meaning>a wave</meaning></definition>")
    terms = [flat(entry)[span.start : span.end] for span in entry.spans if span.role == "term"]
    assert (entry.kind, entry.blocks[0].name, terms) == ("definition", "bow wake", ["bow wake"])


def test_an_equation_stays_with_its_sentence_and_references_leave_no_hole(module):
    (passage,) = (
        module(f"""<para>By <link target-id="f"/> and <link target-id="fs-id12345"/>,</para>
        <note><equation id="fs-id12345"><label/>{X}</equation></note><figure id="f"/>""")
    )
    assert flat(passage) == "By Figure and (equation), §"
    assert (passage.parts[-1].display, passage.parts[-1].label) == (True, "fs-id12345")


def test_jats(read):
    heading, statement, caption = read(f"""<article><sec id="s"><label>2</label><title>Rings</title>
        <statement id="t"><label>Lemma 1</label><title>Zorn</title><p>So
        <disp-formula id="e">{X}<label>(3)</label></disp-formula></p></statement>
        <fig id="f"><label>Fig 4</label><caption><p>A ring.</p></caption></fig></sec></article>""")
    blocks = [one.blocks[0] for one in (heading, statement, caption)]
    assert [(block.kind, block.label, block.number, block.name) for block in blocks] == [
        ("heading", "s", "2", "Rings"),
        ("theorem", "t", "1", "Zorn"),
        ("caption", "f", "4", None),
    ]
    assert (statement.parts[-1].label, statement.parts[-1].number) == ("e", "3")


def test_docbook(read):
    _, note, item = read("""<chapter xml:id="c"><info><title>Rings</title></info>
        <note><para>See <xref linkend="c"/>.</para></note>
        <orderedlist numeration="loweralpha"><listitem><para>One</para></listitem></orderedlist>
        </chapter>""")
    assert (note.kind, note.section, flat(note)) == ("remark", ("Rings",), "See Section c.")
    assert item.item.marker == "a."
