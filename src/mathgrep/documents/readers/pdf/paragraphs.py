"""Reads one page as paragraphs of words and formulas. It needs nothing from the other pages."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct

from mathgrep.documents.document import CELL_BREAK, Box, Math
from mathgrep.documents.kinds import KIND_OF_WORD
from mathgrep.documents.readers.pdf.atoms import Atom
from mathgrep.documents.readers.pdf.bands import bands_of
from mathgrep.documents.readers.pdf.composing import composed
from mathgrep.documents.readers.pdf.displays import is_broken, mark_displays
from mathgrep.documents.readers.pdf.drawings import Drawings, rules_in
from mathgrep.documents.readers.pdf.evidence import WORD, is_ordinal
from mathgrep.documents.readers.pdf.glyphs import Page
from mathgrep.documents.readers.pdf.inline import formulas_in
from mathgrep.documents.readers.pdf.latex import written
from mathgrep.documents.readers.pdf.line_numbers import without_line_numbers
from mathgrep.documents.readers.pdf.lines import Line, line_of
from mathgrep.documents.readers.pdf.proofs import END_OF_PROOF, with_ends_of_proofs
from mathgrep.documents.readers.pdf.runs import symbols_of
from mathgrep.documents.readers.pdf.structures import with_structures
from mathgrep.documents.readers.pdf.symbols import Kind, Symbol, box_of
from mathgrep.documents.readers.pdf.tables.encodings import UNKNOWN
from mathgrep.documents.readers.pdf.usage import usage_of

Style = Literal["strong", "emphasis", "code", ""]
LINE_END = "\n"
_LONGEST_LABEL = 8


class Words(Struct, frozen=True, array_like=True, gc=False):
    """Words in one style, with `LINE_END` where a line ended."""

    text: str
    style: Style


class Paragraph(Struct, frozen=True, array_like=True, gc=False):
    parts: list[Words | Math]
    page: int
    top: float
    bottom: float
    """The top and the bottom are shares of the page's height."""
    size: float
    lines: int
    marker: str
    is_open: bool
    """Whether its last line is full, so that it may go on in the next column or page."""
    is_centred: bool = False
    """Whether its first line is short and in the middle of its column."""
    middle: float = 0
    """The middle of its first line, as a share of the page's width."""

    @property
    def text(self) -> str:
        """Its words without its formulas."""
        return "".join([part.text for part in self.parts if isinstance(part, Words)])


def paragraphs_of(page: Page, number: int, given: list[Symbol] | None = None) -> list[Paragraph]:
    symbols = composed(without_line_numbers(symbols_of(page) if given is None else given))
    usage = usage_of(symbols)
    symbols, rules = with_structures(symbols, rules_in(page.drawings))
    lines, drawings = [line_of(line, usage) for line in bands_of(symbols)], Drawings(page, rules)
    if usage.is_from_a_browser:
        lines = _in_their_places(lines)
    if drawings.has_figures:
        lines = [line for line in lines if not _is_label(line, drawings)]
    for line in lines:
        is_ruled = drawings.is_in_table(line.box, line.size) and len(line.cells()) > 1
        line.is_row = is_ruled or line.is_of_numbers()
    lines = mark_displays(with_ends_of_proofs(lines, rules), page.width)
    paragraphs = []
    groups = list(_groups(lines))
    for group, following in zip(groups, [*groups[1:], *groups[-1:]], strict=True):
        first, last = group[0], group[-1]
        parts = list(_display(group, number) if first.is_display else _prose(group, number))
        if last.ends_a_proof:
            parts.append(Words(" " + END_OF_PROOF, ""))
        sizes = Counter(round(line.size, 1) for line in group)
        place = first.top / page.height, last.bottom / page.height, sizes.most_common(1)[0][0]
        is_open = not (last.is_display or last.is_row or last.ends_a_proof) and last.is_full()
        # A wide abstract hides the margins of the column under it, which the next lines show.
        is_centred = first.is_centred(first.margins) or first.is_centred(following[-1].margins)
        middle = (first.left + first.right) / 2 / page.width
        paragraphs.append(
            Paragraph(parts, number, *place, len(group), first.marker, is_open, is_centred, middle)
        )
    return paragraphs


def _in_their_places(lines: list[Line]) -> list[Line]:
    """Moves each line without words before the first line that stands under it."""
    placed = [line for line in lines if line.words]
    for line in [line for line in lines if not line.words]:
        under = (
            at
            for at, other in enumerate(placed)
            if other.top > line.top and other.left < line.right and line.left < other.right
        )
        placed.insert(next(under, len(placed)), line)
    return placed


def _is_label(line: Line, drawings: Drawings) -> bool:
    """Whether a line holds only the labels of a figure."""
    if line.words > _LONGEST_LABEL or not drawings.is_in_figure(line.box, line.size):
        return False
    is_caption = line.atoms[0].nucleus.text.lower() in KIND_OF_WORD
    cells = line.cells()
    return (
        not is_caption and line.words <= 2 * len(cells) and max(map(len, cells)) <= _LONGEST_LABEL
    )


def _groups(lines: list[Line]) -> Iterator[list[Line]]:
    group: list[Line] = []
    for line in lines:
        if group and not _continues(group, line):
            yield group
            group = []
        group.append(line)
    if group:
        yield group


def _continues(group: list[Line], line: Line) -> bool:
    """Whether a line goes on with a paragraph, or with a display."""
    last = group[-1]
    if line.is_display != last.is_display or line.marker or line.is_row or last.is_row:
        return False
    first = line.atoms[0]
    is_note = first.before and first.nucleus.kind is Kind.WORD and not line.is_display
    if last.ends_a_proof or (is_note and last.ends_a_sentence()):
        return False
    step = (line.baseline - last.baseline) / line.size
    if line.is_display:
        return 0 < step < 4 and is_broken(last, line)
    if last.ends_in_operator() and (last.is_full() or 0 < step < 1.8):
        return True
    if step < 0 or abs(line.size - last.size) > 0.12 * line.size:
        return False
    leaves_code = last.atoms[0].nucleus.font.is_monospace > first.nucleus.font.is_monospace
    if leaves_code and all(atom.nucleus.font.is_monospace for atom in last.atoms):
        return step < 1.4
    is_wide = step > 1.6 and line.top - last.bottom > 0.75 * line.size
    is_bolder = line.atoms[0].nucleus.font.is_bold - last.atoms[-1].nucleus.font.is_bold
    room = (last.margins[1] - last.right - (line.atoms[0].right - line.left)) / line.size
    if last.ends_a_sentence():
        is_indented = line.left - last.left > 0.7 * line.size and len(group) > 1
        return not (is_wide or is_indented or is_bolder > 0 or room > 2)
    if is_wide:
        leading = (last.baseline - group[-2].baseline) / line.size if len(group) > 1 else step
        return step < min(2.6, leading + 0.1) and last.is_full()
    is_small_letter = line.evidence[0] <= WORD and line.atoms[0].nucleus.text[0].islower()
    return is_small_letter or room < (2 if is_bolder else 12)


def _display(rows: list[Line], page: int) -> Iterator[Words | Math]:
    atoms = [atom for row in rows for atom in row.atoms]
    ending = atoms.pop().nucleus.text if len(atoms) > 1 and atoms[-1].nucleus.text in ".,;" else ""
    number = next(filter(None, [row.number for row in rows]), None)
    yield Math(written(atoms), display=True, number=number, page=page, box=_box(atoms))
    if ending:
        yield Words(ending, "")


def _prose(lines: list[Line], page: int) -> Iterator[Words | Math]:
    atoms = [atom for line in lines for atom in line.atoms]
    is_row = lines[0].is_row
    rows = lines[0].cells() if is_row else [line.atoms for line in lines]
    evidence = [one for line in lines for one in line.evidence]
    formulas: dict[int, int] = {}
    start = 0
    for run in [[cell] for cell in rows] if is_row else [rows]:
        end = start + sum(map(len, run))
        formulas |= {start + a: start + b for a, b in formulas_in(run, evidence[start:end])}
        start = end
    firsts = {row[0] for row in rows}
    words: list[str] = []
    style: Style = ""
    at, right, font = 0, 0.0, None
    while at < len(atoms):
        atom = atoms[at]
        one = atom.nucleus
        if atom in firsts:
            space = "" if not at else CELL_BREAK if is_row else LINE_END
        else:
            is_spaced = one.follows_space and one.kind is not Kind.PUNCTUATION
            space = " " if is_spaced or atom.left - right > 0.16 * one.size else ""
        if at in formulas:
            if words or space:
                yield Words("".join(words) + space, style)
            words, own = [], atoms[at : formulas[at]]
            yield Math(written(own), page=page, box=_box(own))
            at += len(own)
        else:
            if one.font is not font and (one.kind is not Kind.PUNCTUATION or space):
                font = one.font
                if (its_style := _style(one)) != style:
                    if words:
                        yield Words("".join(words), style)
                    words, style = [], its_style
            words += space, one.text.replace(UNKNOWN, "")
            if atom.scripts or atom.over or atom.under:  # Of these, only a note's mark is left out.
                others = (*atom.over, *atom.under, *atom.scripts)
                words += [other.text for other in atom.scripts if is_ordinal(atom)]
                words += [f" {other.text}" for other in others if len(other.text) > 3]
            at += 1
        right = atoms[at - 1].right
    if words:
        yield Words("".join(words), style)


def _style(one: Symbol) -> Style:
    font = one.font
    if font.is_monospace:
        return "code"
    return "strong" if font.is_bold else "emphasis" if font.is_italic and not font.is_math else ""


def _box(atoms: Sequence[Atom]) -> Box:
    symbols = [atom.nucleus for atom in atoms]
    for atom in atoms:
        if atom.scripts or atom.before or atom.under or atom.over:
            symbols += atom.symbols()
    left, top, right, bottom = box_of(symbols)
    return round(left, 1), round(top, 1), round(right, 1), round(bottom, 1)
