"""The structure that every reader's report is turned into."""

import pytest

from mathgrep.documents.document import Item, Math
from mathgrep.documents.readers.passages import Passages
from mathgrep.documents.readers.text import passages_of
from mathgrep.indexing.extraction import documents_at


def flat(passage):
    return "".join(part if isinstance(part, str) else "§" for part in passage.parts)


def spans(passage):
    return [(span.role, flat(passage)[span.start : span.end]) for span in passage.spans]


def heading(passages, level, text):
    passages.begin_heading()
    passages.prose(text, None)
    passages.end_heading(level)


def test_a_passage_knows_the_headings_above_it():
    passages = Passages()
    for level, text in [(1, "Rings"), (3, "The ring $R$"), (2, "Modules")]:
        heading(passages, level, text)
        passages.label(f"sec:{level}")
        passages.words("Text.", None)
    found = passages.finish()
    assert [(one.kind, one.section) for one in found] == [
        ("heading", ()),
        ("text", ("Rings",)),
        ("heading", ("Rings",)),
        ("text", ("Rings", "The ring $R$")),
        ("heading", ("Rings",)),
        ("text", ("Rings", "Modules")),
    ]
    assert [one.blocks[0].label for one in found[::2]] == ["sec:1", "sec:3", "sec:2"]


def test_a_statement_is_printed_with_its_title_and_holds_its_list():
    passages = Passages()
    passages.open("theorem", "Lemma", number="2.1")
    passages.begin_name(1)
    passages.words("Nakayama ", 1)
    passages.end_name()
    passages.label("lemma-NAK")
    passages.end()
    passages.words("These agree:", 2)
    passages.item("(1)", 1)
    passages.label("item-one")
    passages.words("one", 3)
    passages.item("", 0)
    passages.close()
    passages.open("proof", "Proof")
    passages.words("Clear.", 4)
    first, item, proof = passages.finish()
    assert flat(first) == "Lemma 2.1 (Nakayama). These agree:"
    assert spans(first) == [("title", "Lemma 2.1 (Nakayama).")]
    (block,) = item.blocks
    assert (block.first, block.name, block.label, block.number) == (
        0,
        "Nakayama",
        "lemma-NAK",
        "2.1",
    )
    assert (item.kind, item.item, item.labels) == ("theorem", Item("(1)", 1), ("item-one",))
    assert (proof.kind, flat(proof)) == ("proof", "Proof. Clear.")


def test_what_a_definition_stresses_is_its_term():
    passages = Passages()
    passages.open("definition", "Definition")
    passages.words("A module is", None)
    with passages.span("emphasis"):
        passages.prose(" $R$-flat ", None)
    passages.words("if so.", None)
    assert spans(*passages.finish()) == [("title", "Definition."), ("term", "§-flat")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The energy is\n\n$$E=mc^2$$\n\nwhere $m$ is mass.\n\nNext.",
         ["The energy is § where § is mass.", "Next."]),
        ("So:\n\n$$a$$\n\n$$b$$\n\nThen more.", ["So: § §", "Then more."]),
        ("One.\n\n$x$ is inline.\n\nand lower case", ["One.", "§ is inline.", "and lower case"]),
        ("能量是\n\n$$E$$\n\n其中如此。", ["能量是 § 其中如此。"]),
    ],
)  # fmt: skip
def test_a_display_stays_with_its_sentence(text, expected):
    assert [flat(one) for one in passages_of(text)] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Theorem 2.1 (Euler's $e$). All is well.", ("theorem", "2.1", "Euler's $e$")),
        ("Satz 3: Alles gilt.", ("theorem", "3", None)),
        ("Определение. Группа есть множество.", ("definition", None, None)),
        ("定理1（勾股定理）如此。", ("theorem", "1", "勾股定理")),
        ("Proof of Theorem 2.1. Clear.", ("proof", None, None)),
        ("Figure 4: A circle.", ("caption", "4", None)),
        ("Theorem 2.1 shows that all is well.", None),
        ("Note that all is well.", None),
        ("Lemma 3 (ii) gives this.", None),
        ("系统是线性的。", None),
    ],
)
def test_opening_words_make_a_statement(text, expected):
    (passage,) = passages_of(text)
    found = [(block.kind, block.number, block.name) for block in passage.blocks]
    assert found == ([expected] if expected else [])


def test_a_bold_title_needs_no_full_stop():
    passages = Passages()
    with passages.span("strong"):
        passages.words("Theorem 2: Green's theorem", None)
    passages.words(" If so, then so.", None)
    (passage,) = passages.finish()
    assert (passage.kind, passage.blocks[0].name) == ("theorem", "Green's theorem")


def test_a_proof_goes_on_to_its_closing_sign():
    found = passages_of("Proof. First.\n\nSecond. ∎\n\nAfter.\n\nProof. Only this.\n\nAfter.")
    assert [one.kind for one in found] == ["proof", "proof", "text", "proof", "text"]


def test_references_read_as_words():
    passages = Passages()
    for target, names_its_kind in [
        ("algebra-lemma-NAK", False),
        ("thm:main", True),
        ("eq:energy", True),
        ("later", True),
        ("fs-id1167793", True),
    ]:
        passages.reference(target, None, names_its_kind=names_its_kind)
        passages.words("; ", None)
    passages.latex(r"a\tag{3}\label{later}", None, display=True)
    passages.open("example", label="fs-id1167793")
    passages.words("An example.", None)
    first, _ = passages.finish()
    assert flat(first) == "NAK; Theorem main; (eq:energy); (3); Example; §"
    assert [span.target for span in first.spans][:2] == ["algebra-lemma-NAK", "thm:main"]


@pytest.mark.parametrize(
    ("source", "labels"),
    [
        (r"\begin{align}a\label{x}\\\label{y}b\\c\end{align}", ["x", "y", None]),
        (r"\begin{equation}\begin{split}a\\b\end{split}\label{x}\end{equation}", ["x", None]),
        ("\\label{x}a % \\label{y}\n", ["x"]),
    ],
)
def test_each_row_has_its_own_label(source, labels):
    passages = Passages()
    passages.latex(source, 1, display=True)
    (passage,) = passages.finish()
    assert [part.label for part in passage.parts if isinstance(part, Math)] == labels


def test_an_exercise_is_one_passage_with_its_instruction_and_solution():
    passages = Passages()
    passages.words("In the following exercises, solve.", None)
    for number in "12":
        passages.open("exercise", number=number)
        passages.words(f"Problem text {number}", None)
        for marker in ("a)", "b)"):
            passages.item(marker, 1)
            passages.latex("x=1", None)
        passages.item("", 0)
        if number == "1":
            passages.open("solution")
            passages.words("One.", None)
            passages.close()
        passages.close()
    _, first, solution, second = passages.finish()
    assert flat(first) == "Problem text 1\na) §\nb) §"
    assert (first.instruction, first.solution, solution.kind) == (0, (2, 3), "solution")
    assert (second.instruction, second.solution) == (0, None)


def test_the_end_of_a_lesson_is_no_instruction():
    _, exercise = passages_of("This ends the lesson.\n\nExercise 1. Solve $x=1$.")
    assert (exercise.kind, exercise.instruction) == ("exercise", None)


@pytest.mark.parametrize(("order", "holds"), [("Factor.", False), ("Evaluate $f(x)=x$.", True)])
def test_an_order_for_bare_formulas_is_not_meant_for_another_task(order, holds, tmp_path):
    (tmp_path / "a.md").write_text(f"## Exercises\n\n{order}\n\n1. $x^2$\n2. Solve $2x=4$.\n")
    ((_, document),) = documents_at([tmp_path / "a.md"], print)
    assert [one.instruction is not None for one in document.passages[-2:]] == [True, holds]


def test_the_steps_of_a_method_are_no_exercises(tmp_path):
    steps = '<list list-type="enumerated"><item>Read the problem.</item></list>'
    (tmp_path / "a.cnxml").write_text(
        '<document xmlns="http://cnx.rice.edu/cnxml"><content><section>'
        f'<title>Solving Applied Problems</title><note class="how-to">{steps}</note>{steps}'
        "</section></content></document>"
    )
    ((_, document),) = documents_at([tmp_path / "a.cnxml"], print)
    assert [one.kind for one in document.passages][-2:] == ["text", "exercise"]


def test_a_numbered_list_under_a_heading_for_exercises_holds_exercises():
    passages = Passages()
    heading(passages, 2, "Exercises")
    for marker, depth in [("1.", 1), ("a.", 2), ("2.", 1)]:
        passages.item(marker, depth)
        passages.words("Do it.", None)
    _, first, second = passages.finish()
    assert (first.kind, flat(first)) == ("exercise", "Do it.\na. Do it.")
    assert second.blocks[0].number == "2"
