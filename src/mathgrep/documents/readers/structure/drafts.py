"""Passages and blocks while they can still change, and the step that makes them final."""

import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from msgspec import Struct
from msgspec.structs import replace

from mathgrep.documents.document import Block, Item, Math, Passage, Span, SpanRole
from mathgrep.documents.kinds import PassageKind

FORMULA = "\ufffc"
"""Stands for a formula in a passage's flat text."""


class Edge(Struct, frozen=True, gc=False):
    """The start or the end of a span."""

    role: SpanRole
    starts: bool
    target: str | None = None


class Break(Struct, frozen=True, gc=False):
    """A line break or a cell break, which is kept where other white space is collapsed."""

    character: str


class Reference(Struct, frozen=True, gc=False):
    """A reference whose words are chosen once the whole document is known."""

    target: str
    names_its_kind: bool


Piece = str | Math | Edge | Break | Reference


@dataclass(slots=True, eq=False)
class DraftBlock:
    kind: PassageKind
    word: str | None = None
    label: str | None = None
    number: str | None = None
    name: str | None = None


@dataclass(slots=True, eq=False)
class Draft:
    pieces: list[Piece]
    """What the reader reported. `assemble` makes the parts and the spans from them."""
    line: int | None
    cell: int | None
    page: int | None
    section: tuple[str, ...]
    blocks: tuple[DraftBlock, ...]
    item: Item | None
    labels: list[str]
    is_instruction: bool = False
    has_references: bool = False
    parts: list[str | Math] = field(default_factory=list)
    spans: list[Span] = field(default_factory=list)
    length: int = 0
    instruction: "Draft | None" = None
    solution: "list[Draft] | None" = None

    @property
    def kind(self) -> PassageKind:
        for block in reversed(self.blocks):
            if block.kind != "text":
                return block.kind
        return "text"

    @property
    def text(self) -> str:
        """The flat text, in which spans are counted."""
        return "".join([part if isinstance(part, str) else FORMULA for part in self.parts])

    def assemble(self) -> None:
        self.parts, self.spans, self.length = assembled(self.pieces)

    def absorb(self, other: "Draft", separator: str) -> None:
        """Appends another passage, with its spans and labels."""
        first, *rest = other.parts
        if isinstance(last := self.parts[-1], str):
            self.parts.pop()
            separator, self.length = last + separator, self.length - len(last)
        shift = self.length + len(separator)
        self.parts += (separator + first,) if isinstance(first, str) else (separator, first)
        self.parts += rest
        self.spans += [replace(s, start=s.start + shift, end=s.end + shift) for s in other.spans]
        self.length = shift + other.length
        self.labels += other.labels


def assembled(pieces: Iterable[Piece]) -> tuple[list[str | Math], list[Span], int]:
    """The parts, the spans and the length of a passage. A run of white space becomes one space."""
    formulas: list[Math] = []
    texts: list[str] = []
    spans: list[Span] = []
    started: list[tuple[Edge, int]] = []
    length, has_gap, is_line_start = 0, False, True
    for piece in _with_text_joined(pieces, formulas):
        if isinstance(piece, Edge):
            if piece.starts:
                started.append((piece, length))
            elif span := _end_span(piece.role, length, started):
                spans.append(span)
            continue
        if isinstance(piece, Break):
            text, has_gap, ends_in_gap = piece.character, False, False
        else:
            text, ends_in_gap = piece.replace("\n", " ").strip(), piece[-1].isspace()
            if "  " in text or not text.isprintable():  # Any other white space is not printable.
                text = " ".join(text.split())
            has_gap = has_gap or piece[0].isspace()
            if not text:
                continue
        if has_gap and not is_line_start:
            # A span starts at its first word, and not at the space before it.
            if started and started[-1][1] == length:
                started = [(edge, at + (at == length)) for edge, at in started]
            texts.append(" ")
            length += 1
        texts.append(text)
        length, has_gap, is_line_start = length + len(text), ends_in_gap, isinstance(piece, Break)
    spans += [Span(edge.role, start, length, edge.target) for edge, start in started]
    parts = _parts_of("".join(texts), formulas)
    if not spans:
        return parts, spans, length
    kept = [span for span in spans if span.start < span.end or span.role == "omitted"]
    return parts, sorted(kept, key=lambda span: (span.start, -span.end)), length


_DEEPEST = 16
"""The end of a span is matched with one of this many latest starts, so that time stays linear."""


def _end_span(role: SpanRole, end: int, started: list[tuple[Edge, int]]) -> Span | None:
    for at in range(-1, -min(len(started), _DEEPEST) - 1, -1):
        if started[at][0].role == role:
            edge, start = started.pop(at)
            return Span(role, start, end, edge.target)
    return None


def _with_text_joined(
    pieces: Iterable[Piece], formulas: list[Math]
) -> Iterator[str | Edge | Break]:
    """Joins each run of words and formulas as flat text, and appends the formulas to `formulas`.

    A letter and its accent can come as two pieces, so the text is normalised after it is joined.
    """
    run: list[str] = []
    for piece in pieces:
        if type(piece) is str:
            run.append(piece.replace(FORMULA, " "))
        elif type(piece) is Math:
            run.append(FORMULA)
            formulas.append(piece)
        elif isinstance(piece, (Edge, Break)):
            if text := "".join(run):
                yield unicodedata.normalize("NFC", text)
            run = []
            yield piece
    if text := "".join(run):
        yield unicodedata.normalize("NFC", text)


def _parts_of(text: str, formulas: list[Math]) -> list[str | Math]:
    parts: list[str | Math] = [""] * (2 * len(formulas) + 1)
    parts[::2], parts[1::2] = text.split(FORMULA), formulas
    return [] if text.isspace() else list(filter(None, parts))


def frozen(drafts: list[Draft]) -> tuple[Passage, ...]:
    indexes = {draft: index for index, draft in enumerate(drafts)}
    blocks: dict[DraftBlock, Block] = {}
    passages = []
    for index, draft in enumerate(drafts):
        for one in draft.blocks:
            if one not in blocks:
                blocks[one] = Block(one.kind, index, one.word, one.label, one.name, one.number)
        solution = draft.solution
        passages.append(
            Passage(
                tuple(draft.parts),
                draft.line,
                draft.cell,
                draft.section,
                tuple([blocks[one] for one in draft.blocks]),
                _spans_of(draft) if draft.spans else (),
                draft.item,
                tuple(draft.labels),
                draft.page,
                indexes[draft.instruction] if draft.instruction else None,
                (indexes[solution[0]], indexes[solution[-1]] + 1) if solution else None,
            )
        )
    return tuple(passages)


def _spans_of(draft: Draft) -> tuple[Span, ...]:
    """What a definition stresses is the term that it defines, unless that is its title."""
    if draft.kind != "definition":
        return tuple(draft.spans)
    title_end = max((span.end for span in draft.spans if span.role == "title"), default=0)
    return tuple(
        replace(span, role="term")
        if span.role in ("emphasis", "strong")
        and title_end <= span.start
        and span.end - span.start <= _LONGEST_TERM
        else span
        for span in draft.spans
    )


_LONGEST_TERM = 80
"""More stressed characters than this are a statement set in italics, and no term."""
