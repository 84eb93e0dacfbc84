import pytest
from reading import outline, packed, texts

from mathgrep import Error
from mathgrep.documents.readers import powerpoint

NAMESPACES = (
    'xmlns:p="p" xmlns:a="a" xmlns:r="r" '
    'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'
)
SQUARE = (
    "<m:oMath><m:sSup><m:e><m:r><a:rPr/><m:t>x</m:t></m:r></m:e>"
    "<m:sup><m:r><m:t>2</m:t></m:r></m:sup></m:sSup></m:oMath>"
)


def run(text):
    return f"<a:r><a:t>{text}</a:t></a:r>"


def shape(content, placeholder="body"):
    properties = f'<p:nvSpPr><p:nvPr><p:ph type="{placeholder}"/></p:nvPr></p:nvSpPr>'
    return f"<p:sp>{properties}<p:txBody><a:p>{content}</a:p></p:txBody></p:sp>"


def part(content):
    return f"<p:sld {NAMESPACES}>{content}</p:sld>"


def links(*rows):
    rows = (f'<Relationship Id="{to}" Type="x/{kind}" Target="{to}"/>' for kind, to in rows)
    return f"<Relationships>{''.join(rows)}</Relationships>"


@pytest.fixture
def read(write):
    def read(*slides, **others):
        """The slides' names run against their order."""
        names = [f"slide{len(slides) - number}.xml" for number in range(len(slides))]
        listed = "".join(f'<p:sldId id="256" r:id="{name}"/>' for name in names)
        members = {
            "ppt/presentation.xml": (
                f"<p:presentation {NAMESPACES}><p:sldIdLst>{listed}</p:sldIdLst></p:presentation>"
            ),
            "ppt/_rels/presentation.xml.rels": links(*(("slide", n) for n in sorted(names))),
            f"ppt/_rels/{names[0]}.rels": links(*((kind, kind) for kind in others)),
        }
        for name, content in [*zip(names, slides, strict=True), *others.items()]:
            members[f"ppt/{name}"] = content and part(content)
        path = write("talk.pptx", packed(members))
        return powerpoint.read(path, path.parent)

    return read


def test_slides_are_read_in_order_with_their_titles_first_and_notes_last(read):
    reading = read(
        shape(run("Body")) + shape(run("Waves"), "ctrTitle") + shape(run("1"), "sldNum"),
        shape(run("Second"), "title"),
        notesSlide=shape(run("Say ") + SQUARE) + shape(run("Today"), "dt"),
        diagramData=f"<a:p>{run('Step')}</a:p>",
    )
    assert texts(reading) == ["Waves", "Body", "Step", "Say $x^{2}$", "Second"]
    assert reading.documents[0].title == "Waves"


def test_an_equation_counts_once_even_with_an_undeclared_prefix(read):
    equation = shape(f"{run('So ')}<a14:m>{SQUARE}</a14:m>")
    both = f"<Choice>{equation}</Choice><Fallback>{shape(run('picture'))}</Fallback>"
    assert texts(read(f"<AlternateContent>{both}</AlternateContent>")) == ["So $x^{2}$"]


def test_groups_tables_and_symbols(read):
    cells = f"<a:tc><a:p>{run('Area')}</a:p></a:tc><a:tc><a:p>{SQUARE}</a:p></a:tc>"
    symbol = '<a:r><a:rPr><a:sym typeface="Symbol"/></a:rPr><a:t>a \uf061</a:t></a:r>'
    table = f"<p:graphicFrame><a:tbl><a:tr>{cells}</a:tr></a:tbl></p:graphicFrame>"
    assert texts(read(f"<p:grpSp>{shape(symbol)}</p:grpSp>{table}")) == ["a α", "Area\t$x^{2}$"]


def test_old_equation_objects_are_reported(read):
    [warning] = read('<p:graphicFrame><p:oleObj progId="Equation.3"/></p:graphicFrame>').warnings
    assert warning.startswith("1 Equation Editor or MathType object")


@pytest.mark.parametrize(("slide", "cause"), [(None, "slide 2 is missing"), ("<a:p>", "damaged")])
def test_a_damaged_slide_is_an_error(read, slide, cause):
    with pytest.raises(Error, match=cause):
        read(shape(run("One")), slide)


def test_a_slide_is_a_page_and_its_title_a_heading(read):
    numbered = '<a:pPr lvl="1"><a:buAutoNum type="alphaLcParenR" startAt="2"/></a:pPr>'
    bold = '<a:pPr><a:buNone/></a:pPr><a:r><a:rPr b="1"/><a:t>D</a:t></a:r>'
    first = shape(run("A"), "title") + shape(run("B")) + shape(numbered + run("C"))
    passages = read(first, shape(bold)).documents[0].passages
    assert outline(passages) == ["[heading] A", ">• B", ">>b) C", "<strong>D</>"]
    assert [(one.page, one.section) for one in passages[2:]] == [(1, ("A",)), (2, ())]
