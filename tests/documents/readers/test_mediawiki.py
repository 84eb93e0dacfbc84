import bz2
import pickle
import time
from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st
from reading import outline

from mathgrep.documents.document import Math
from mathgrep.documents.readers import mediawiki
from mathgrep.documents.readers.wikitext import passages_of
from mathgrep.formula import parse
from mathgrep.runtime.errors import Error

SITE = """<siteinfo><base>https://wiki.example/wiki/Main_Page</base><namespaces>
<namespace key="1">Diskussion</namespace><namespace key="14">Kategorie</namespace>
</namespaces></siteinfo>
"""


def revision(text, year=2020):
    return f"<revision><timestamp>{year}</timestamp><text>{escape(text)}</text></revision>"


def page(title, text="Words.", more=""):
    return f"<page><title>{title}</title>{more}\n{revision(text)}</page>\n"


def dump(*pages):
    return f"<mediawiki>{SITE}{''.join(pages)}</mediawiki>"


@pytest.fixture
def read(write):
    def read(content, name="dump.xml"):
        path = write(name, content)
        readers = [pickle.dumps(piece.read) for piece in mediawiki.pieces(path, path.parent)]
        return [document for reader in readers for document in pickle.loads(reader)().documents]

    return read


def texts(passages):
    marked = (
        "".join(f"${part.source}$" if isinstance(part, Math) else part for part in passage.parts)
        for passage in passages
    )
    return [" ".join(text.split()) for text in marked]


def shown(wikitext):
    return texts(passages_of(wikitext, 1, {}))


def test_a_page_is_a_document_with_its_places(read):
    text = "{{Box\n|a=1\n|b=<math>b</math>}}<!--\n-->\nSo <math>\nx</math>\n\n"
    text += "{{mvar|y}} Y[[Kategorie:Z]]"
    [document] = read(dump(page("Café au lait?", text)))
    assert (document.name, document.title, document.line) == ("Café au lait?", "Café au lait?", 4)
    assert document.url == "https://wiki.example/wiki/Caf%C3%A9_au_lait%3F"
    assert {m.source: m.line for _, m in document.formulas()} == {"b": 7, "x": 10, "y": 12}
    assert (texts(document.passages)[-1], document.passages[-1].line) == ("$y$ Y", 12)


def test_only_the_latest_revisions_of_articles_are_read(read):
    documents = read(
        dump(
            page("A", "Old.", more=revision("New.", 2021) + revision("Older.", 2019)),
            page("Moved", more='<redirect title="A"/>'),
            page("Also moved", "#REDIRECT [[A]]"),
            page("Template:T", more="<ns>10</ns>"),
            page("Diskussion:A"),
            page("Definition:Ring", more="<ns>102</ns>"),
            page("Definition talk:Ring", more="<ns>103</ns>"),
        )
    )
    assert {document.name: texts(document.passages) for document in documents} == {
        "A": ["New."],
        "Definition:Ring": ["Words."],
    }


@pytest.mark.parametrize("line_break", ["\n", ""])
def test_names_are_distinct_and_in_order_across_pieces(read, line_break):
    pages = [page(title, "word " * 30_000) for title in ("B", "A [3]", "A", "A", "B")]
    places = [(d.line, d.name) for d in read(dump(*pages).replace("\n", line_break))]
    assert places == sorted(places)
    assert len({name for _, name in places}) == len(pages)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "latin-1"])
def test_a_dump_saved_again_reads_the_same(read, encoding):
    text = '<?xml version="1.0" encoding="UTF-8"?>\n' + dump(page("É", "é\n<math>x</math>"))
    saved = text.replace("\n", "\r\n").encode(encoding)
    assert read(saved) == read(bz2.compress(saved), "dump.xml.bz2") == read(text)


def test_pages_cut_out_of_a_dump_are_read(read):
    assert [document.name for document in read(page("A") + page("B"))] == ["A", "B"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (dump(page("A"))[:-30], "cut short"),
        (dump("<page></title>"), "line 4: damaged XML"),
        ('<!DOCTYPE mediawiki [<!ENTITY e SYSTEM "secret">]>' + dump(page("&e;")), "damaged XML"),
        (dump("<a>" * 40), "nested"),
    ],
)
def test_a_damaged_dump_is_refused(read, content, cause):
    with pytest.raises(Error, match=cause):
        read(content)


def test_an_endless_text_is_refused(read, monkeypatch):
    monkeypatch.setattr(mediawiki.dump, "LONGEST_TEXT", 100_000)
    with pytest.raises(Error, match="over 100,000 characters"):
        read(dump(page("A", "x" * 200_000)))


@pytest.mark.parametrize(
    ("wikitext", "expected"),
    [
        ("'''A''' [[ring (algebra)|ring]] of [[set]]s&nbsp;[https://a.b c]", ["A ring of sets c"]),
        ("<MATH display=block>{{a}|b}</MATH> {{tmath|1=x=y}}", ["${{a}|b}$ $x=y$"]),
        ("{{tmath|{{!}}x{{!}} }} {{#tag:math|y=1}}", ["$|x|$ $y=1$"]),
        ("<chem>H2O</chem> <ce>O2</ce>", [r"$\ce{H2O}$ $\ce{O2}$"]),
        ("<math>5%\n+1</math>", [r"$5\% +1$"]),
        ("a<!-- <math>x</math> --><nowiki><math>y</math></nowiki><code>z</code>\n code", ["a"]),
        ("It costs $5 or $6.{{cn|date=May}}[[de:Preis]]", ["It costs $5 or $6."]),
        ("So\n\n:<math>x</math>\n\nwhere y.\n\nNext", ["So $x$ where y.", "Next"]),
        ("So\n{{NumBlk|:|<math>x</math>|{{EquationRef|1}}}}\nholds", ["So $x$ holds"]),
        ("==Head==\n* one\n* two\nafter", ["Head", "one", "two", "after"]),
        ("A<ref>Book</ref><ref name=a/> b<ref>If <math>x</math></ref> c", ["A b c", "If $x$"]),
        ("A [[File:p.ogg|thumb|The [[sine]] <math>s</math>|9px]] b", ["A b", "The sine $s$"]),
        ("{{Infobox|image=p.png|mean=<math>m</math>}}", ["$m$"]),
        ('{| class="a"\n! A !! B\n|-\n| style="b" | <math>|x|</math> || 2\n|}', ["A B", "$|x|$ 2"]),
        ("Text\n== See also ==\n* [[Other]]", ["Text"]),
        ("{{open [[link <math>x</math>", ["{{open [[link $x$"]),
        ("{{math|''x'' {{unknown}} 1}}", ["x 1"]),
        ("a{{tmath|<code>c</code>}}", ["a"]),
    ],
)
def test_wikitext_becomes_words_and_formulas(wikitext, expected):
    assert shown(wikitext) == expected


@pytest.mark.parametrize(
    ("wikitext", "latex"),
    [
        ("''e''<sup>''i''{{pi}}</sup> {{=}} &minus;1", r"e^{i\pi}=-1"),
        ("1=''a''<sub>''n''</sub> = {{sfrac|1|{{sqrt|2}}}}", r"a_n=\frac{1}{\sqrt2}"),
        ("{{radic|''x''|3}} < {{abs|{{mvar|y}}}}", r"\sqrt[3]{x}<|y|"),
        ("'''v''' ∈ {{mset|sin ''x''}}", r"\mathbf{v}\in\{\sin x\}"),
        ("''f'''(''x'')", "f'(x)"),
        ("''x''{{su|p=2}}", "x^2"),
    ],
)
def test_typeset_text_is_the_formula_that_it_shows(wikitext, latex):
    [passage] = passages_of(f"{{{{math|{wikitext}}}}}", 1, {})
    [math] = [part for part in passage.parts if isinstance(part, Math)]
    assert parse(math.source).code == parse(latex).code


FRAGMENTS = """{{ }} {{{ [[ ]] [ | || {| |} = '' < > <!-- --> <ref> </ref> <math> </math> <b '
    {{math| {{tmath| {{sfrac| [[File:a| <math>x</math> [//a <nowiki> &#1; & : * 7 a # ; |+ |- !
    <code>c</code> {{NumBlk|:| {{EquationRef| {{anchor| {{math_theorem| {{math_proof| name="""


@given(st.lists(st.sampled_from([*FRAGMENTS.split(), " ", "\n"]), max_size=40).map("".join))
def test_any_wikitext_gives_lines_within_it_and_no_marks(wikitext):
    for passage in passages_of(wikitext, 1, {}):
        assert 1 <= passage.line <= 1 + wikitext.count("\n")
        assert all(text.isprintable() for text in texts([passage]))


@pytest.mark.parametrize("fragment", ["{{a|", "[[a|", "<math>", "<ref>", "<b ", "[//a ", "{{{"])
def test_what_is_never_closed_takes_no_quadratic_time(fragment):
    start = time.process_time()
    passages_of(fragment * 30_000, 1, {})
    assert time.process_time() - start < 2


@pytest.mark.parametrize(
    ("wikitext", "expected"),
    [
        ("A '''ring'''.\n==B{{anchor|c}}==\n'''D''' ''e''<code>f</code>",
         ["A <term>ring</>.", "[heading #c] B", "<strong>D</> <emphasis>e</><code/>"]),
        ("So\n:<math>a</math> if <math>b</math>", ["So $$a$$ if $b$"]),
        ("<math display=block>a</math>", ["$$a$$"]),
        ("{{NumBlk|:|<math>a</math>|{{EquationRef|Eq.1}}}}\n\nBy {{EquationNote|Eq.1}}.",
         ["$$a$$(1)#Eq.1", "By <Eq.1>Eq.1</>."]),
        ("{{math theorem|name=Lemma|note=Zorn|A}}\n{{math proof|B}}\nC",
         ["[theorem Zorn] Lemma (Zorn). A", "[proof] Proof. B", "C"]),
        ("{|\n|a\n==B==\nC", ["[table] a", "[heading] B", "C"]),
        ("#a\n#*b\n#:c\n#d\ne", [">1. a", ">>• b", "> c", ">2. d", "e"]),
        ("{|\n|+A\n|-\n|b\n|c||d\n|}\nE[[File:f.png|thumb|G h]]",
         ["[table] [caption] A", "[table] b\tc\td", "E", "[caption] <figure/>G h"]),
    ],
)  # fmt: skip
def test_structure(wikitext, expected):
    assert outline(passages_of(wikitext, 1, {})) == expected


def test_sections_follow_the_levels_of_headings():
    assert passages_of("==A==\n===B===\n===C===\nD", 1, {})[-1].section == ("A", "C")
