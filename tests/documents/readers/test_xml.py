import gzip

import pytest

from mathgrep.documents.document import Math
from mathgrep.documents.readers.formats import pieces
from mathgrep.runtime.errors import Error

NAMESPACE = 'xmlns:m="http://www.w3.org/1998/Math/MathML"'
PREFIXED = "<m:math><m:mi>x</m:mi></m:math>"
X = "<math><mi>x</mi></math>"


@pytest.fixture
def read(write, tmp_path):
    def read(content, name="paper.xml"):
        (piece,) = pieces(write(name, content), tmp_path)
        (document,) = piece.read().documents
        return document

    return read


def shown(document):
    def text(passage):
        return "".join(p if isinstance(p, str) else f" [{p.source}] " for p in passage.parts)

    return [" ".join(text(passage).split()) for passage in document.passages]


@pytest.mark.parametrize(
    ("markup", "source"),
    [
        (f"<inline-formula>{PREFIXED}</inline-formula>", X),
        (f"<disp-formula><label>(1)</label><alternatives><graphic/>{PREFIXED}</alternatives>"
         "</disp-formula>", X),
        (f"<alternatives>{PREFIXED}<tex-math>$x$</tex-math></alternatives>", "x"),
        (r"<disp-formula><tex-math><![CDATA[\documentclass{minimal}\begin{document}$$x<1$$"
         r"\end{document}]]></tex-math></disp-formula>", "x<1"),
        ("<inline-formula><italic>x</italic><sup>2</sup></inline-formula>", "x^{2}"),
        ('<inlineequation><alt role="tex">x_1</alt><graphic/></inlineequation>', "x_1"),
        (f"<inlineequation><alt>the letter x</alt>{PREFIXED}</inlineequation>", X),
        ("<equation><mathphrase>x<superscript>2</superscript></mathphrase></equation>", "x^{2}"),
        ('<formula notation="TeX">x_1</formula>', "x_1"),
        (r"\(x_1\)", "x_1"),
        ("<inline-formula><tex-math><?CDATA $x<1&y$?></tex-math></inline-formula>", "x<1&y"),
        ("<inline-formula><graphic><alt-text>$x_1$</alt-text></graphic></inline-formula>", "x_1"),
    ],
)  # fmt: skip
def test_each_vocabulary_gives_its_formula_once(read, markup, source):
    document = read(f"<article {NAMESPACE}><p>Let {markup} grow.</p></article>")
    assert shown(document) == [f"Let [{source}] grow."]


def test_an_article_without_the_data_about_it(read):
    document = read("""<article><front><journal-meta>A journal</journal-meta>
        <article-title>On <italic>rings</italic></article-title></front>
        <sec><title>Start</title><p>Sub<bold>rings</bold><preformat>$a$</preformat></p></sec>
        <ref-list><article-title>Other</article-title></ref-list></article>""")
    assert document.title == "On rings"
    assert shown(document) == ["On rings", "Start", "Subrings"]


def test_unknown_elements_are_blocks_unless_in_running_text(read):
    document = read("<quiz><ask>Is <key>this</key> so?</ask><answer>Yes.</answer></quiz>")
    assert shown(document) == ["Is this so?", "Yes."]


def test_dollars_beside_mathml_are_prices(read):
    document = read(f"<para {NAMESPACE}>From $5 (in $) to {PREFIXED}</para>")
    assert shown(document) == [f"From $5 (in $) to [{X}]"]


def test_mathml_alone_with_named_entities(read):
    document = read('<?xml version="1.0"?>\n<math><mo>&InvisibleTimes;</mo></math>', "a.mml")
    formula = Math("<math><mo>\u2062</mo></math>", "mathml", 2, display=True)
    assert document.passages[0].parts == (formula,)


def test_compressed_and_wrongly_declared(read):
    content = '<?xml version="1.0" encoding="UTF-8"?><p>Poincaré</p>'.encode("utf-16")
    assert shown(read(gzip.compress(content), "a.xml.gz")) == ["Poincaré"]


def test_a_wiki_dump_goes_to_its_own_reader(read):
    page = "<page><title>Ring</title><ns>0</ns><revision><text>A ring.</text></revision></page>"
    assert read(f'<?xml version="1.0"?>\n<mediawiki>{page}</mediawiki>').title == "Ring"


def test_entities_never_reach_files(read, write):
    private, dtd = write("private.txt", "secret"), write("private.dtd", '<!ENTITY d "secret">')
    document = read(f"""<!DOCTYPE p SYSTEM "{dtd}" [<!ENTITY own "known">
        <!ENTITY file SYSTEM "{private}"><!ENTITY % more SYSTEM "{dtd}"> %more;]>
        <p>&own; &file; &d;</p>""")
    assert shown(document) == ["known"]


BOMB = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))


@pytest.mark.parametrize(
    "content",
    ["", "<a><b></a>", "<a>" * 1000, f'<!DOCTYPE a [<!ENTITY e0 "x">{BOMB}]><a>&e10;</a>'],
    ids=["empty", "mismatched", "deep", "bomb"],
)
def test_damage(read, content):
    with pytest.raises(Error, match="damaged XML"):
        read(content)


@pytest.mark.parametrize(
    ("markup", "lost"),
    [
        ("<disp-formula><label>1</label><graphic/></disp-formula>", 1),
        ("<disp-formula><alternatives><graphic/><graphic/></alternatives></disp-formula>", 1),
        ("<inline-formula>x = <inline-graphic/><tex-math/></inline-formula>", 1),
        (
            "<equation><mediaobject><imageobject><imagedata/></imageobject></mediaobject></equation>",
            1,
        ),
        (f"<disp-formula><alternatives><graphic/>{X}</alternatives></disp-formula>", 0),
        ("<fig><graphic/></fig>", 0),
    ],
)
def test_a_formula_that_is_only_a_picture_is_reported(write, tmp_path, markup, lost):
    (piece,) = pieces(write("paper.xml", f"<p>Let {markup} grow.</p>"), tmp_path)
    assert [warning[-3:] for warning in piece.read().warnings] == [": 1"] * lost
