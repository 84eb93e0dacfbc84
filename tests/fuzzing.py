"""Turns any bytes into an input for one parser or reader, and checks what that makes of it.

An input is made of the strings in that part's own tests, whole and in pieces.
"""

import ast
import html
import json
import re
import zipfile
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import get_args

from fuzzing_pdfs import mutated, strewn
from lxml import etree

import mathgrep
from mathgrep.documents.readers import formats
from mathgrep.documents.readers.pdf.reading import read_whole
from mathgrep.formula import parse
from mathgrep.indexing import jobs
from mathgrep.search.choices import By, Match

TESTS = Path(__file__).parent
PIECE = re.compile(r"<[^<>]*>|\\(?:begin|end)\{[^{}]*\}|\\?[a-zA-Z]+|(.)\1*", re.DOTALL)
WORD_NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'
)


@cache
def strings(*patterns):
    trees = (ast.parse(path.read_bytes()) for one in patterns for path in sorted(TESTS.glob(one)))
    values = (
        node.value for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Constant)
    )
    return sorted({value for value in values if isinstance(value, str)})


@cache
def pieces(*patterns):
    return sorted({found[0] for one in strings(*patterns) for found in PIECE.finditer(one)})


def text_from(data, patterns):
    """Each three bytes are a string, a piece of one or, seldom, any character."""
    parts = []
    for way, high, low in zip(data[::3], data[1::3], data[2::3], strict=False):
        choices, number = (strings if way < 64 else pieces)(*patterns), 256 * high + low
        parts.append(choices[number % len(choices)] if way < 248 else chr(number))
    return "".join(parts).encode(errors="ignore").decode()


def well_formed(markup):
    return etree.tostring(etree.fromstring(markup, etree.XMLParser(recover=True)))


def formula(notation, text, _folder):
    if notation == "mathml":
        text = well_formed(f"<math>{text}</math>").decode()
    for wildcards in False, True:
        found = parse(text, notation, wildcards=wildcards)
        assert etree.QName(etree.fromstring(found.mathml)).localname == "math"
        assert isinstance(found.latex, str)


@cache
def examples():
    index = mathgrep.Index(":memory:")
    index.add(TESTS.parent / "examples")
    return index


def query(text, _folder):
    matches, units = get_args(Match), get_args(By)
    match, by = matches[len(text) % len(matches)], units[len(text) % len(units)]
    with suppress(mathgrep.Error):
        hits = examples().search(text, k=2, match=match, by=by)
        assert json.dumps(hits.as_json())
        assert hits._repr_html_()


def comparison(text, _folder):
    with suppress(mathgrep.Error):
        a, b = text[: len(text) // 2], text[len(text) // 2 :]
        assert 0 <= mathgrep.compare(a, b).overlap <= 1
        assert mathgrep.compare(a, a).equivalent is not False


def file(name, content_of, text, folder):
    """A file is refused with a reason, or all that is read of it can be indexed."""
    path, content = folder / name, content_of(text)
    if isinstance(content, dict):
        with zipfile.ZipFile(path, "w") as archive:
            for member in content.items():
                archive.writestr(*member)
    else:
        path.write_bytes(content)
    with suppress(mathgrep.Error):
        for read, _ in formats.pieces(path, folder):
            indexable(name, read())


def pdf(content_of, text, _folder):
    """It is read in this process, because a sandbox would turn a fault of ours into a refusal."""
    with suppress(mathgrep.Error):
        indexable("a.pdf", read_whole(content_of(text)))


def indexable(name, reading):
    packed = [(name, jobs.pack(document)) for document in reading.documents]
    encoded = jobs.analyse(packed, True, jobs.encode_analysed)
    assert len(jobs.decode_analysed(encoded)) == len(packed)


def notebook(text):
    cells = [
        {"cell_type": "markdown", "source": text},
        {"cell_type": "code", "source": f"%%latex\n{text}"},
        {"cell_type": "code", "source": "", "outputs": [{"data": {"text/latex": text}}]},
        {"cell_type": "code", "source": "", "outputs": [{"data": {"text/html": text}}]},
    ]
    return json.dumps({"nbformat": 4, "cells": cells}).encode()


def dump(text):
    body = text.replace("&", "&amp;").replace("<", "&lt;")
    page = f"<page><title>A</title><ns>0</ns><revision><text>{body}</text></revision></page>"
    return f"<mediawiki>\n{page}\n</mediawiki>".encode()


def word(text):
    body = f"<w:p><m:oMath>{text}</m:oMath></w:p>" if len(text) % 2 else text
    return {"word/document.xml": well_formed(f"<w:document {WORD_NAMESPACES}>{body}</w:document>")}


def slides(text):
    spaces = f'{WORD_NAMESPACES} xmlns:p="p" xmlns:a="a" xmlns:r="r"'
    listed = '<p:sldIdLst><p:sldId r:id="a"/></p:sldIdLst>'
    link = '<Relationship Id="a" Target="a.xml"/>'
    return {
        "ppt/presentation.xml": f"<p:presentation {spaces}>{listed}</p:presentation>",
        "ppt/_rels/presentation.xml.rels": f"<Relationships>{link}</Relationships>",
        "ppt/a.xml": well_formed(f"<p:sld {spaces}><p:sp><a:p>{text}</a:p></p:sp></p:sld>"),
    }


def flat_opendocument(text):
    names = "office", "text", "draw", "table", "presentation", "style", "svg", "xlink"
    spaces = " ".join(f'xmlns:{name}="urn:{name}:1.0"' for name in names)
    body = f"<text:p>{text}</text:p>" if len(text) % 2 else text
    return well_formed(f"<office:document {spaces}><office:body>{body}</office:body>")


def opendocument(text):
    formula = well_formed(f"<math>{text}</math>")
    return {"content.xml": flat_opendocument(text), "Object 1/content.xml": formula}


def book(text):
    items = '<manifest><item id="a" href="a.xhtml"/></manifest><spine><itemref idref="a"/></spine>'
    return {
        "META-INF/container.xml": '<container><rootfile full-path="a.opf"/></container>',
        "a.opf": well_formed(f"<package>{items}{text}</package>"),
        "a.xhtml": well_formed(f"<html><body>{text}</body></html>"),
    }


def record(text):
    return json.dumps({"id": 1, "text": text}).encode()


def table(text):
    return f"id,latex,note\n1,{text}".encode()


def post(text):
    attribute = html.escape(text)
    return f'<posts><row Id="1" Title="{attribute}" Body="{attribute}"/></posts>'.encode()


def article(text):
    return well_formed(f"<article>{text}</article>")


def readers(files, *tests):
    checks = [partial(file, *one) for one in files.items()]
    return checks, [f"documents/readers/test_{one}.py" for one in tests]


KINDS = {
    "formula": ([partial(formula, "latex"), partial(formula, "plain")], ["formula/*.py"]),
    "mathml": ([partial(formula, "mathml")], ["formula/test_spellings.py"]),
    "query": ([query, comparison], ["search/test_query.py", "matching/*.py"]),
    "latex": readers({"a.tex": str.encode}, "latex"),
    "markdown": readers(
        {"a.md": str.encode, "a.Rmd": str.encode, "a.ipynb": notebook, "a.jsonl": record},
        "markdown",
        "delimiters",
        "addresses",
    ),
    "markup": readers({"a.html": str.encode, "a.xml": article, "a.epub": book}, "html", "xml"),
    "word": readers({"a.docx": word}, "word"),
    "powerpoint": readers({"a.pptx": slides}, "powerpoint", "word"),
    "opendocument": readers({"a.odt": opendocument, "a.fodt": flat_opendocument}, "opendocument"),
    "pdf": ([partial(pdf, strewn), partial(pdf, mutated)], ["documents/readers/pdf/*.py"]),
    "records": readers({"a.csv": table, "Posts.xml": post}, "tables", "stackexchange"),
    "rst": readers({"a.rst": str.encode}, "rst"),
    "mediawiki": readers({"a.xml": dump}, "mediawiki"),
}
"""For each, its checks, and the tests that its strings come from."""


def check(kind, data, folder):
    """The first byte chooses among the kind's checks, and the rest are the text."""
    checks, patterns = KINDS[kind]
    text = text_from(data[1:], patterns)
    try:
        checks[sum(data[:1]) % len(checks)](text, folder)
    except Exception as failure:
        failure.add_note(f"The text was {text!r}")
        raise
