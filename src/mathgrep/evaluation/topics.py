"""Reads topics: JSON Lines, or the XML of ARQMath's two tasks."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec

from mathgrep.display.links import delimited
from mathgrep.documents.document import Passage
from mathgrep.documents.readers import records
from mathgrep.documents.readers.arqmath import unescaped
from mathgrep.documents.readers.decoding import read_text
from mathgrep.documents.readers.markup import Element, text_of, xml_tree
from mathgrep.documents.readers.stackexchange.posts import read_body, read_title
from mathgrep.documents.readers.text import passages_of
from mathgrep.runtime.errors import Error, about

_SYNTAX = re.compile(r'["$\\]')
"""In a post's words, these signs are not meant as a query would mean them."""


class Topic(NamedTuple):
    id: str
    query: str
    task: Literal["answers", "formulas"] | None = None
    """What ARQMath wants for it: its task 1 asks for answers, and its task 2 for formulas."""


class _Written(msgspec.Struct):
    id: str | int
    query: str | None


def read_topics(path: Path, *, titles: bool = False) -> list[Topic]:
    """With `titles`, the query for one of ARQMath's questions is its title alone."""
    topics: dict[str, Topic] = {}
    with about(path):
        text = read_text(path)
        is_xml = text.lstrip().startswith("<")
        for line, topic in _in_xml(text, titles) if is_xml else _in_json(text):
            if topics.setdefault(topic.id, topic) is not topic:
                raise Error(f"line {line}: the id {topic.id!r} is already used")
        if not topics:
            raise Error("there are no topics in it")
    return list(topics.values())


def _in_json(text: str) -> Iterator[tuple[int, Topic]]:
    for line, fields in records.values(1, text):
        try:
            written = msgspec.convert(fields, _Written)
        except msgspec.ValidationError as problem:
            raise Error(f"line {line}: not a topic: {problem}") from None
        yield line, Topic(str(written.id), written.query or "")


def _in_xml(text: str, titles: bool) -> Iterator[tuple[int, Topic]]:
    tree = xml_tree(text.lstrip())
    for topic in tree.root.iter("Topic"):
        line, number = tree.line(topic), topic.get("number", "").strip()
        if not number:
            raise Error(f"line {line}: the topic has no `number`")
        if topic.find("Latex") is not None:
            latex = unescaped(_text(topic, "Latex")).strip()
            is_delimited = latex.startswith("$") or not latex
            yield line, Topic(number, latex if is_delimited else delimited(latex), "formulas")
        else:
            title = passages_of(read_title(_text(topic, "Title")))
            question = () if titles else read_body(_text(topic, "Question")).passages
            yield line, Topic(number, _query([*title, *question]), "answers")


def _text(topic: Element, name: str) -> str:
    return "".join(map(text_of, topic.findall(name)))


def _query(passages: Iterable[Passage]) -> str:
    parts = (part for passage in passages for part in passage.parts)
    return " ".join(
        _SYNTAX.sub(" ", part) if isinstance(part, str) else delimited(part.expanded or part.source)
        for part in parts
    )
