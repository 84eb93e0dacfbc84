"""The parts of a paragraph, for the readers that gather a paragraph before they report it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from mathgrep.documents.document import Math, SpanRole
from mathgrep.documents.readers.passages import Passages
from mathgrep.documents.readers.structure.drafts import Break, Edge, Reference


class Label(NamedTuple):
    """A place that references can lead to."""

    name: str


class Omitted(NamedTuple):
    """The place of "code" or of a "figure"."""

    what: str


Part = str | Math | Edge | Reference | Break | Label | Omitted


def write(passages: Passages, parts: Iterable[Part], line: int | None) -> None:
    """Reports the parts. `line` is where they begin, and each formula has its own."""
    for part in parts:
        if isinstance(part, str):
            passages.words(part, line)
            line = line and line + part.count("\n")
        elif isinstance(part, Math):
            passages.found(part)
            line = part.line and part.line + part.source.count("\n")
        elif isinstance(part, Edge):
            if part.starts:
                passages.begin_span(part.role, part.target)
            else:
                passages.end_span(part.role)
        elif isinstance(part, Reference):
            passages.reference(part.target, line, names_its_kind=part.names_its_kind)
        elif isinstance(part, Label):
            passages.label(part.name)
        elif isinstance(part, Omitted):
            passages.omitted(part.what)
        else:
            passages.next_cell()


def spanned(role: SpanRole, parts: Iterable[Part], target: str | None = None) -> list[Part]:
    return [Edge(role, True, target), *parts, Edge(role, False)]


def extend_styled(parts: list[Part], roles: Sequence[SpanRole], run: Sequence[Part]) -> None:
    """Appends a run of text, which continues the spans of a like run before it."""
    for role in roles:
        if parts and parts[-1] == Edge(role, False):
            parts.pop()
        else:
            parts.append(Edge(role, True))
    parts += run
    parts += [Edge(role, False) for role in reversed(roles)]


def words_of(parts: Iterable[object]) -> str:
    return "".join([part for part in parts if isinstance(part, str)]).strip()


def is_shown(part: object) -> bool:
    return bool(part.strip()) if isinstance(part, str) else isinstance(part, Math | Reference)


def as_title(parts: Iterable[Part]) -> str:
    """Writes a paragraph on one line, with its TeX and without its MathML."""
    texts = (
        part if isinstance(part, str) else part.source if part.notation == "latex" else " "
        for part in parts
        if isinstance(part, str | Math)
    )
    return " ".join("".join(texts).split())
