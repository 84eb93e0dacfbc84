"""Stack Exchange's `Posts.xml`, as the site dumps it and as ARQMath changed it."""

from xml.sax.saxutils import quoteattr

import pytest

from mathgrep import Error
from mathgrep.documents.readers import decoding, formats


def row(**attributes):
    pairs = (f"{name}={quoteattr(str(value))}" for name, value in attributes.items())
    return f"  <row {' '.join(pairs)} />\n"


def dump(rows):
    return (
        f'\ufeff<?xml version="1.0" encoding="utf-8"?>\n<!-- Licence -->\n<posts>\n{rows}</posts>'
    )


def span(latex):
    return f'<span class="math-container" id="7">{latex}</span>'


def read(path):
    readings = [piece.read() for piece in formats.pieces(path, path.parent)]
    warnings = [warning for reading in readings for warning in reading.warnings]
    return [document for reading in readings for document in reading.documents], warnings


def test_a_post_is_a_record_with_its_fields(index, write):
    body = "<p>Why is\n$a^2 &lt; b^2$?</p>\n\n<pre><code>$x$ = 1</code></pre>"
    rows = row(Id=10, PostTypeId=1, Title="Is $a<b$?", Tags="<order-theory><c++>", Body=body)
    rows += row(Id=9, PostTypeId=2, ParentId=10, Body=f"<p>\n\nSee {span('$$a^2+1$$')}</p>")
    rows += row(Id=11, PostTypeId=1, Title="Later", Tags="|c++|limits|", Body="<p>$a^2$</p>")
    index.add(write("math.stackexchange.com/Posts.xml", dump(rows)))
    assert index.info()[:2] == (3, 4)
    (question,) = index.search("a^2", match="contains", where="tags=order-theory")
    assert (question.id, question.title, question.line) == ("10#2", "Is $a<b$?", 4)
    assert question.fields == {
        "id": "10",
        "type": "question",
        "title": "Is $a<b$?",
        "tags": ["order-theory", "c++"],
        "parent": None,
    }
    (answer,) = index.search("a^2", where={"parent": 10, "type": "answer"})
    assert (answer.source, answer.display, answer.line) == ("a^2+1", True, 5)
    assert answer.url == "https://math.stackexchange.com/a/9"
    assert len(index.search("a^2", match="contains", where="tags=c++")) == 2


def test_a_title_is_found_and_an_empty_post_can_be_viewed(index, write):
    rows = row(Id=1, PostTypeId=1, Title="Is $0<x^3$ & <b> true?", Body="<p>Help.</p>")
    rows += row(Id=2, PostTypeId=1, Title="Walrus", Body="") + row(Id=3, PostTypeId=5, Body="")
    index.add(write("Posts.xml", dump(rows)))
    (hit,) = index.search("0<x^3", match="identical")
    assert (hit.document, hit.kind, hit.line) == ("1", "heading", 4)
    assert [hit.document for hit in index.search("walrus")] == ["2"]
    assert (index.view("3").id, index.view("3").blocks) == ("3", [])


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("0<x<y", "0<x<y"),
        ("$0&lt;x$", "0<x"),
        ("0&amp;lt;x", "0<x"),
        (f"${span('0<x')}+1$", "0<x+1"),
        (r"\pmatrix{1&not\\2&amp;3}", r"\pmatrix{1&not\\2&3}"),
    ],
)
def test_arqmaths_spans_are_formulas_however_they_are_escaped(write, written, meant):
    text = f"If {span(written)} and {span('z')} hold"
    (post,), _ = read(write("Posts.xml", dump(row(Id=1, Title=text, Body=f"<p>{text}</p>"))))
    assert [math.source for _, math in post.formulas()] == [meant, "z"] * 2
    assert post.title == f"If ${meant}$ and $z$ hold"


@pytest.mark.parametrize("between", [" ", "\n    "])
def test_pieces_hold_whole_rows(write, monkeypatch, between):
    monkeypatch.setattr(decoding, "_CHUNK_CHARACTERS", 100)
    rows = "".join(
        row(Id=n, PostTypeId=2, Body="$x$").replace(" Body", f"{between}Body") for n in range(30)
    )
    path = write("Posts.xml", dump(rows))
    assert len(list(formats.pieces(path, path.parent))) > 5
    step = 1 + between.count("\n")
    assert [(one.name, one.line) for one in read(path)[0]] == [
        (str(n), 4 + step * n) for n in range(30)
    ]


def test_samples_and_stray_characters_are_read(write):
    rows = row(Id=1, PostTypeId=2, Body="a&b $x$").replace("&amp;", "&#x1B;") + row(Id=2, Body="")
    for text, count, is_cut in (
        (rows, 2, False),
        (dump(rows.replace("\n", "")), 2, False),
        (dump(rows).removesuffix("</posts>"), 2, True),
        (dump(rows)[:-15], 1, True),
    ):
        posts, warnings = read(write("sample.xml", text))
        assert (len(posts), posts[0].passages[0].parts[0].strip()) == (count, "a b")
        assert ["cut short" in one for one in warnings] == [True] * is_cut


def test_faults_are_named(write):
    with pytest.raises(Error, match="line 5: damaged XML"):
        read(write("Posts.xml", dump(row(Id=1) + "<row Id=2 />\n" + row(Id=3))))
    with pytest.raises(Error, match="only the posts"):
        read(write("Votes.xml", f"<votes>\n{row(Id=1, PostId=1)}</votes>"))
    posts, warnings = read(write("Posts.xml", dump(row(Body="x") + row(Id=2))))
    assert (len(posts), warnings) == (1, ["line 4: a post is left out: it has no Id"])
