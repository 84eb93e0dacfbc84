"""Collects what a reader finds, in reading order, and builds a document's passages from it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from mathgrep.documents.document import (
    CELL_BREAK,
    Document,
    Item,
    Math,
    Notation,
    Passage,
    SpanRole,
)
from mathgrep.documents.kinds import PassageKind
from mathgrep.documents.macros import saved
from mathgrep.documents.readers.alignments import annotated_rows
from mathgrep.documents.readers.delimiters import formulas_in
from mathgrep.documents.readers.structure import passages_from
from mathgrep.documents.readers.structure.drafts import (
    Break,
    Draft,
    DraftBlock,
    Edge,
    Piece,
    Reference,
)
from mathgrep.documents.readers.structure.titles import title_of
from mathgrep.formula.tex import Macros, RunawayError

_BLANK_LINES = re.compile(r"\n\s*\n")
_HAS_ROWS_OR_LABELS = re.compile(r"\\(?:begin|label|no(?:number|tag)|tag)")
_DEEPEST = 12
"""Blocks that are nested more deeply than this count as a part of the block around them."""


class Passages:
    """Builds the passages of one document.

    In each method, `line` is where the given text begins, or None if the format has no lines.
    A reader reports only what its markup says. Statements that open with plain words, and the
    sentences that displays belong to, are recognised afterwards, the same for every format.
    """

    def __init__(self, macros: Macros | None = None) -> None:
        self.macros = macros or Macros()
        """The macros that have been defined so far."""
        self.cell: int | None = None
        """The notebook's cell that is being read."""
        self.page: int | None = None
        """The page or slide that is being read."""
        self._drafts: list[Draft] = []
        self._draft: Draft | None = None
        """The passage that is being read, once it has a word or a formula."""
        self._pieces: list[Piece] = []
        self._labels: list[str] = []
        self._blocks: list[DraftBlock] = []
        self._headings: list[tuple[int, str]] = []
        self._section: tuple[str, ...] = ()
        self._item: Item | None = None
        self._untitled: list[DraftBlock] = []
        """The open blocks whose titles have yet to be printed."""
        self._named: tuple[DraftBlock, int] | None = None
        """The block whose name is being read, and the index of the name's first piece."""
        self._has_only_a_title = False

    # Words and formulas.

    def words(self, text: str, line: int | None) -> None:
        """Adds plain text without markup. It must include the spaces around it."""
        if text and not text.isspace():
            self._begin(line)
        if text:
            self._pieces.append(text)

    def latex(
        self,
        source: str,
        line: int | None,
        *,
        display: bool = False,
        label: str | None = None,
        number: str | None = None,
        column: int | None = None,
    ) -> None:
        """Adds a formula as the author wrote it, without its delimiters.

        Each row of an alignment becomes a formula, with its own `\\label` and `\\tag`. `label` and
        `number` go to the first row. Any definitions apply from here on.
        """
        if not _HAS_ROWS_OR_LABELS.search(source):
            if breaks := source.count("\n", 0, len(source) - len(source.lstrip())):
                line, column = line and line + breaks, None
            math = Math(source.strip(), "latex", line, None, column, display, label or None, number)
            self._add_latex(math)
            return
        counted = 0
        for start, row, labels, tag in annotated_rows(source):
            if breaks := source.count("\n", counted, start):
                line, column = line and line + breaks, None
            own, *others = [*filter(None, [label, *labels]), None]
            self._add_latex(Math(row, "latex", line, None, column, display, own, number or tag))
            self._labels += filter(None, others)
            counted, label, number = start, None, None

    def inline(self, words: str, source: str, line: int, column: int | None) -> bool:
        """Adds words and the formula after them, if that is quick, and returns whether it was.

        It is quick in the middle of a paragraph, for a formula that has no rows, labels or macros.
        That covers most formulas of a LaTeX book.
        """
        if not self._draft or self._untitled or self._has_only_a_title or self.page:
            return False
        if source != source.strip() or (
            "\\" in source
            and (_HAS_ROWS_OR_LABELS.search(source) or not self.macros.leave_alone(source))
        ):
            return False
        self._pieces += words, Math(source, "latex", line, None, column)
        return True

    def define(self, text: str) -> None:
        """Records the definitions in a piece of TeX, for the formulas that follow."""
        self.macros.learn(text)

    def formula(
        self,
        source: str,
        notation: Notation,
        line: int | None,
        *,
        display: bool = False,
        label: str | None = None,
        number: str | None = None,
        column: int | None = None,
    ) -> None:
        if notation == "latex":
            self.latex(source, line, display=display, label=label, number=number, column=column)
        else:
            self.add(Math(source, notation, line, None, column, display, label, number))

    def found(self, math: Math) -> None:
        """Adds a formula that was found elsewhere. Its macros are expanded, unless they were."""
        if math.expanded is None and math.notation == "latex":
            place = {"label": math.label, "number": math.number}
            self.latex(math.source, math.line, display=math.display, column=math.column, **place)
        else:
            self.add(math)

    def add(self, math: Math) -> None:
        """Adds one formula as it is: no macro is expanded, and no row is split off."""
        if math.source:
            self._begin(math.line)
            self._pieces.append(replace(math, page=math.page or self.page) if self.page else math)

    def prose(self, text: str, line: int | None, *, whole_lines: bool = False) -> None:
        """Adds plain text that has delimited formulas in it. A blank line ends a passage.

        With `whole_lines` the text stands in the file as it is, so its formulas have columns.
        """
        position = line_start = searched = 0
        for span in [*formulas_in(text), None]:
            end = span.start if span else len(text)
            for gap in _BLANK_LINES.finditer(text, position, end):
                self.words(text[position : gap.start()], line)
                self.end()
                line, position = line and line + text.count("\n", position, gap.end()), gap.end()
            self.words(text[position:end], line)
            if span:
                line = line and line + text.count("\n", position, end)
                line_start, searched = text.rfind("\n", searched, end) + 1 or line_start, end
                column = end - line_start + 1 if whole_lines else None
                self.formula(span.source, span.notation, line, display=span.display, column=column)
                line, position = line and line + text.count("\n", end, span.end), span.end

    def end(self) -> None:
        """Ends the current passage, such as a paragraph, a list's item or a table's row.

        A title that nothing has followed yet stays with what comes next.
        """
        if self._named or self._has_only_a_title:
            self._pieces.append(" ")
        else:
            self._end()

    def finish(self) -> tuple[Passage, ...]:
        while self._blocks:
            self.close()
        self._end()
        return passages_from(self._drafts)

    def document(self, title: str | None = None, url: str | None = None) -> Document:
        """Finishes the passages, and gives them with the author's macros."""
        return Document(self.finish(), title=title, url=url, macros=saved(self.macros))

    # Headings and blocks.

    def begin_heading(self, *, label: str | None = None, number: str | None = None) -> None:
        """The words and formulas up to `end_heading` are a heading."""
        self.open("heading", label=label, number=number)
        self._untitled.clear()
        self._named = self._blocks[-1], len(self._pieces)

    def end_heading(self, level: int) -> None:
        """Ends a heading. Lower levels contain higher ones, and they need not be consecutive."""
        if not (self._blocks and self._blocks[-1].kind == "heading"):
            return
        heading, draft = self._blocks[-1], self._draft
        self.close()
        if draft and heading.name:
            self._headings = [above for above in self._headings if above[0] < level]
            draft.section = tuple([name for _, name in self._headings])
            self._headings.append((level, heading.name))
            self._section = (*draft.section, heading.name)

    def leave_section(self, level: int) -> None:
        """Ends the sections of this level and below, in a format whose sections have ends."""
        self._end()
        self._headings = [above for above in self._headings if above[0] < level]
        self._section = tuple([name for _, name in self._headings])

    def open(
        self,
        kind: PassageKind,
        word: str | None = None,
        *,
        label: str | None = None,
        number: str | None = None,
    ) -> None:
        """Begins a block, which lasts until `close`. A plain box has the kind "text".

        If it has a `word`, its title is printed as in a book: "Lemma 2.1 (Name).".
        """
        self.end_name()
        if not self._has_only_a_title or kind == "heading":
            self._end()
        self._blocks.append(DraftBlock(kind, word, label, number))
        self._untitled.append(self._blocks[-1])
        if self._draft:
            self._draft.blocks = tuple(self._blocks[:_DEEPEST])

    def close(self) -> None:
        """Ends the innermost block."""
        self.end_name()
        self._end()
        self._untitled = self._untitled[:-1]
        self._blocks = self._blocks[:-1]

    @property
    def block(self) -> DraftBlock | None:
        """The innermost open block. A reader may set its word and number until it has text."""
        return self._blocks[-1] if self._blocks else None

    def begin_name(self, line: int | None) -> None:
        """The words and formulas up to `end_name` are the name of the innermost block."""
        if not (block := self.block) or self._named:
            return
        is_first = block in self._untitled
        self._untitled = self._untitled[:-1]
        self._begin(line)
        opening = f"{_opening(block)} (" if block.word and is_first else " "
        self._pieces += Edge("title", True), opening
        self._named = block, len(self._pieces)

    def end_name(self) -> None:
        if not self._named:
            return
        (block, start), self._named = self._named, None
        block.name = title_of(self._pieces[start:]) or None
        if block.kind == "heading":
            return
        while len(self._pieces) > start and isinstance(last := self._pieces[-1], str):
            self._pieces[-1:] = [last.rstrip()] if last.strip() else []
            if last.strip():
                break
        opening = self._pieces[start - 1]
        if opening == " ":
            closing = "" if not block.name or block.name.endswith((*".:?!。",)) else "."
        elif block.name:
            closing = ")."
        else:
            self._pieces[start - 1], closing = _opening(block), "."
        self._pieces += f"{closing} ", Edge("title", False)
        self._has_only_a_title = True

    def end_title(self) -> None:
        """Makes a passage of a title that nothing has followed yet, as above a table's rows."""
        if self._has_only_a_title:
            self._end()

    def label(self, label: str) -> None:
        """Labels the heading that has just ended, else the open block, else the current passage."""
        last = self._drafts[-1].blocks[-1:] if self._drafts and not self._draft else ()
        follows_heading = last and last[0].kind == "heading" and not self._untitled
        block = last[0] if follows_heading else None if self._item else self.block
        if block and not block.label:
            block.label = label
        else:
            self._labels.append(label)

    def anchor(self, label: str) -> None:
        """Labels the current passage, or the next one if none has begun."""
        self._labels.append(label)

    def label_last(self, label: str) -> None:
        """Labels the heading, caption, table or passage that has just ended."""
        blocks = self._drafts[-1].blocks if self._drafts else ()
        if blocks and blocks[-1].kind in ("heading", "caption", "table") and not blocks[-1].label:
            blocks[-1].label = label
        else:
            (self._drafts[-1].labels if self._drafts else self._labels).append(label)

    def instruction(self) -> None:
        """Marks the current passage as the instruction for the exercises that follow it."""
        if self._draft:
            self._draft.is_instruction = True

    # Lists, tables and spans.

    def item(self, marker: str, depth: int) -> None:
        """Begins a list's item, or with no marker resumes one. A depth of 0 leaves all lists."""
        if marker:
            self.end_title()
        self.end()
        self._item = Item(marker, depth) if depth else None

    def next_cell(self) -> None:
        """Ends a cell of a table, other than the last of its row."""
        self._pieces.append(Break(CELL_BREAK))

    def begin_span(self, role: SpanRole, target: str | None = None) -> None:
        """A span that is not ended ends with its passage."""
        self._pieces.append(Edge(role, True, target))

    def end_span(self, role: SpanRole) -> None:
        self._pieces.append(Edge(role, False))

    @contextmanager
    def span(self, role: SpanRole, target: str | None = None) -> Iterator[None]:
        self.begin_span(role, target)
        yield
        self.end_span(role)

    def reference(self, target: str, line: int | None, *, names_its_kind: bool) -> None:
        """Adds a reference that has no words of its own. One with words is added as a span.

        With `names_its_kind` it reads "Lemma NAK" or "(2)", and without it "NAK" or "2".
        """
        self._begin(line)
        self._pieces.append(Reference(target, names_its_kind))
        if self._draft:
            self._draft.has_references = True

    def omitted(self, what: str) -> None:
        """Notes that "code" or a "figure" stood here."""
        goes_before = not self._draft and self._drafts and not self._untitled
        pieces = self._drafts[-1].pieces if goes_before else self._pieces
        pieces += Edge("omitted", True, what), Edge("omitted", False)

    def _begin(self, line: int | None) -> None:
        """Is called before each word or formula."""
        if not self._draft:
            blocks = tuple(self._blocks[:_DEEPEST])
            place = line, self.cell, self.page, self._section
            self._draft = Draft(self._pieces, *place, blocks, self._item, self._labels)
        elif self._draft.line is None:
            self._draft.line = line
        if self._untitled:
            titles = [f"{_opening(block)}. " for block in self._untitled if block.word]
            if titles:
                at = len(self._pieces) if self._has_only_a_title else 0
                self._pieces[at:at] = Edge("title", True), *titles, Edge("title", False)
            self._untitled.clear()
        self._has_only_a_title = False

    def _end(self) -> None:
        self._has_only_a_title = False
        if self._draft:
            self._drafts.append(self._draft)
            self._draft, self._labels = None, []
            self._item = self._item and Item("", self._item.depth)
            self._pieces = []
        elif self._pieces:
            self._pieces = [piece for piece in self._pieces[-_DEEPEST:] if isinstance(piece, Edge)]

    def _add_latex(self, math: Math) -> None:
        source = math.source
        try:
            expanded = self.macros.expand(source) if "\\" in source else source
        except RunawayError:
            expanded = source
        if expanded == source:
            self.add(math)
        elif expanded.strip("{} \n"):
            # One of the author's macros may have written the label.
            made = () if math.label or r"\label" not in expanded else annotated_rows(expanded)
            label = next((labels[0] for _, _, labels, _ in made if labels), math.label)
            self.add(replace(math, expanded=expanded, label=label))


def _opening(block: DraftBlock) -> str:
    return f"{block.word} {block.number}" if block.number else block.word or ""
