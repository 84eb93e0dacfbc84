import base64

import pytest
from reading import outline, packed, texts

from mathgrep import Error
from mathgrep.documents.readers import opendocument
from mathgrep.formula import parse

NAMESPACES = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("office", "text", "draw", "table", "presentation", "style", "svg", "xlink")
)
X = "<math><mi>x</mi></math>"
LINKED = """<draw:frame><draw:object xlink:href="./Object 1"><text:p/></draw:object>
    <svg:desc>A</svg:desc></draw:frame>"""
INLINE = f"<draw:frame>\n <draw:object>{X}</draw:object>\n</draw:frame>"
STYLES = """<office:automatic-styles><style:style style:name="P1" style:parent-style-name="Title"/>
    </office:automatic-styles>"""


def content(body):
    return (
        f"<office:document {NAMESPACES}>{STYLES}<office:body>{body}</office:body></office:document>"
    )


@pytest.fixture
def read(write):
    def read(body, members=None):
        if members is None:
            path = write("paper.fodt", content(body))
        else:
            path = write("paper.odt", packed({"content.xml": content(body)} | members))
        return opendocument.read(path, path.parent)

    return read


@pytest.mark.parametrize(
    ("frame", "members"), [(LINKED, {"Object 1/content.xml": X}), (INLINE, None)]
)
def test_a_sentence_stays_whole_across_a_display(read, frame, members):
    body = f"""<text:p text:style-name="P1">Waves</text:p>
        <text:p>We<text:s/>ha<text:span>ve</text:span></text:p><text:p>{frame}</text:p>
        <text:p>for {frame}.</text:p><text:h>Next</text:h>"""
    reading = read(body, members)
    assert texts(reading) == ["Waves", f"We have ${X}$ for ${X}$.", "Next"]
    assert reading.documents[0].title == "Waves"


def test_notes_follow_and_what_is_not_shown_is_left_out(read):
    body = """<text:tracked-changes><text:p>Deleted</text:p></text:tracked-changes>
        <text:table-of-content><text:p>Contents</text:p></text:table-of-content>
        <text:p>One<text:note><text:note-citation>1</text:note-citation>
        <text:note-body><text:p>Foot</text:p></text:note-body></text:note> sen<office:annotation>
        <text:p>Comment</text:p></office:annotation>tence.</text:p>
        <text:p text:style-name="Preformatted_20_Text">code</text:p>"""
    assert texts(read(body)) == ["One sentence.", "Foot"]


def test_a_row_of_a_table_is_a_passage(read):
    def row(*cells):
        cells = (f"<table:table-cell><text:p>{cell}</text:p></table:table-cell>" for cell in cells)
        return f"<table:table-row>{''.join(cells)}</table:table-row>"

    table = f"<table:table>{row('Area', INLINE)}{row('2', INLINE)}</table:table>"
    assert texts(read(table)) == [f"Area\t${X}$", f"2\t${X}$"]


def test_slides_with_their_notes(read):
    def box(role, text):
        inside = f"<draw:text-box><text:p>{text}</text:p></draw:text-box>"
        return f'<draw:frame presentation:class="{role}">{inside}</draw:frame>'

    notes = f"<presentation:notes>{box('notes', 'Say')}</presentation:notes>"
    slides = (
        box("title", "Waves") + box("outline", "So") + INLINE + notes,
        box("footer", "Us") + INLINE,
    )
    pages = "".join(f"<draw:page>{slide}</draw:page>" for slide in slides)
    reading = read(f"<office:presentation>{pages}</office:presentation>")
    assert texts(reading) == ["Waves", f"So ${X}$", "Say", f"${X}$"]
    assert reading.documents[0].title == "Waves"


def test_italic_letters_in_one_name_are_a_product(write):
    mathml = """<math xmlns="http://www.w3.org/1998/Math/MathML"><semantics><mrow>
        <msup><mi mathvariant="italic">mc</mi><mn>2</mn></msup><mo>+</mo>
        <mfrac><mi mathvariant="italic">ab</mi><mrow><mi>sin</mi><mi>x</mi></mrow></mfrac></mrow>
        <annotation encoding="StarMath 5.0">mc^2+ab over {sin x}</annotation></semantics></math>"""
    path = write("energy.odf", packed({"content.xml": mathml}))
    [(_, math)] = opendocument.read(path, path.parent).documents[0].formulas()
    assert parse(math.source, "mathml").code == parse(r"mc^2+\frac{ab}{\sin x}").code


def test_a_picture_of_texmaths_gives_its_tex(read):
    about = "<svg:title>TexMaths</svg:title><svg:desc>12§display§a^2§svg§600§FALSE§</svg:desc>"
    assert texts(read(f"<text:p>So <draw:g>{about}</draw:g></text:p>")) == ["So $a^2$"]


def test_lost_formulas_are_reported(read):
    old = '<draw:object-ole xlink:href="./Object 2"/>'
    reading = read(f"<text:p>So {LINKED}{old}</text:p>", {"Object 2": "Equation.DSMT4"})
    assert texts(reading) == ["So"]
    assert [warning[:21] for warning in reading.warnings] == [
        "the object 'Object 1'",
        "1 Equation Editor or ",
    ]


def test_a_flat_file_may_hold_large_pictures_and_old_equations(read):
    def embedded(name, data):
        data = f"<office:binary-data>{base64.b64encode(data).decode()}</office:binary-data>"
        return f"<draw:frame><draw:{name}>{data}</draw:{name}></draw:frame>"

    old = embedded("object-ole", b"\xd0\xcf\x11\xe0 Equation.3")
    reading = read(f"<text:p>So{embedded('image', bytes(8 << 20))}{old}</text:p>")
    assert (texts(reading), len(reading.warnings)) == (["So"], 1)


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({"META-INF/manifest.xml": "<m><entry><encryption-data/></entry></m>"}, "password"),
        ({"content.xml": None}, "missing"),
        ({"content.xml": "<other/>"}, "not an OpenDocument"),
    ],
)
def test_an_unreadable_file_is_refused(read, members, cause):
    with pytest.raises(Error, match=cause):
        read("", members)


def test_structure(read):
    styles = f"""<office:document-styles {NAMESPACES}><office:styles>
        <style:style style:name="Figure" style:parent-style-name="Caption"/>
        <style:style style:name="T1"><style:text-properties style:font-weight="bold"/></style:style>
        <text:list-style style:name="L1"><text:list-level-style-number text:level="1"
        style:num-format="a" style:num-suffix=")"/></text:list-style>
        </office:styles></office:document-styles>"""
    item = "<text:list-item><text:p>C</text:p></text:list-item>"
    body = f"""<text:h text:outline-level="1"><text:bookmark text:name="a"/>A</text:h>
        <text:h text:outline-level="2">B</text:h>
        <text:p><text:span text:style-name="T1">Lemma 1</text:span> So</text:p>
        <text:p>{INLINE}<text:tab/>(3)</text:p>
        <text:list text:style-name="L1">{item}{item}</text:list>
        <text:p text:style-name="Figure">See <text:a xlink:href="#a">D</text:a></text:p>"""
    passages = read(body, {"styles.xml": styles}).documents[0].passages
    assert outline(passages) == [
        "[heading #a] A",
        "[heading] B",
        f"[theorem 1] <strong>Lemma 1</> So $${X}$$(3)",
        "[theorem 1] >a) C",
        "[theorem 1] >b) C",
        "[caption] See <a>D</>",
    ]
    assert passages[-1].section == ("A", "B")
