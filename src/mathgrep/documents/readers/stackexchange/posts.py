"""Reads one post, whose formulas stand between dollars, in `math-container` spans, or both."""

import re
from collections.abc import Mapping
from html import escape

from msgspec.structs import replace

from mathgrep.documents.document import Document, Passage
from mathgrep.documents.fields import encoded
from mathgrep.documents.readers.arqmath import unescaped
from mathgrep.documents.readers.html.vocabulary import HTML
from mathgrep.documents.readers.html.walk import read_tree
from mathgrep.documents.readers.markup import html_tree
from mathgrep.runtime.errors import Error

_OPENER = r"""<span class=["']math-container["'][^<>]*+>"""
_TEX = r"(?:[^<]++|<(?!/?span\b))*+"
_SPAN = re.compile(rf"({_OPENER})({_TEX}(?:{_OPENER}{_TEX}</span>{_TEX})*+)</span>")
"""Matches a formula's span. ARQMath has nested some of its own spans in those of the site."""
_SPAN_TAG = re.compile(r"</?span\b[^<>]*+>")
_TAG = re.compile(r"[^<>|]+")
"""Tags are written as `<a><b>`, and in later dumps as `|a|b|`."""
_TYPES = {"1": "question", "2": "answer"}


def document_of(row: Mapping[str, str], line: int, site: str | None) -> Document:
    if not (name := row.get("Id")):
        raise Error("it has no Id")
    title, kind = read_title(row.get("Title", "")), _TYPES.get(row.get("PostTypeId", ""), "other")
    fields = {
        "id": name,
        "type": kind,
        "title": title or None,
        "tags": _TAG.findall(row.get("Tags", "")),
        "parent": row.get("ParentId"),
    }
    html = row.get("Body", "")
    # A title's words count towards the first passage, but only a passage's formulas can be hits.
    if title and ("$" in title or not html.strip()):
        html = f"<h1>{escape(title)}</h1>{html}"
    body = read_body(html)
    url = f"https://{site}/{kind[0]}/{name}" if site and kind != "other" else None
    passages = tuple(map(_without_lines, body.passages))
    return Document(
        passages, name, "record", line, title or None, url, body.macros, encoded(fields)
    )


def read_title(title: str) -> str:
    """A title is plain text, except that ARQMath has put its formulas in spans."""

    def delimited(span: re.Match[str]) -> str:
        latex = _latex(span).strip()
        return latex if latex.startswith("$") or not latex else f"${latex}$"

    return " ".join(_SPAN_TAG.sub("", _SPAN.sub(delimited, title)).split())


def read_body(body: str) -> Document:
    """ARQMath leaves a `<` in a formula as it is, which would be read as the start of a tag."""
    body = _SPAN.sub(lambda span: f"{span[1]}{escape(_latex(span), False)}</span>", body)
    return read_tree(html_tree(body), HTML).documents[0]


def _latex(span: re.Match[str]) -> str:
    return unescaped(_SPAN_TAG.sub("", span[2]))


def _without_lines(passage: Passage) -> Passage:
    """The lines of a post's HTML are not those of the file."""
    parts = [part if isinstance(part, str) else replace(part, line=None) for part in passage.parts]
    return replace(passage, parts=tuple(parts), line=None)
