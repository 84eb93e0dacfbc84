"""Cuts the rows of a list into items: one for each number, column and part."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from mathgrep.documents.readers.delimiters import formulas_in
from mathgrep.exercises.labels import Label
from mathgrep.exercises.numbering import labels_of
from mathgrep.exercises.stretches import has_words, stretches
from mathgrep.exercises.vocabulary import ANSWERS, BLANK, MARKS, VERBS

_SPACE = re.compile("[\xa0\u2002-\u200a\u202f]")
_INVISIBLE = re.compile(
    "\x1b\\[[0-9;]*m|[\ufeff\u200b\u00ad\u2060\x00-\x08\x0e-\x1f\x7f\ud800-\udfff]"
)
_BREAK = re.compile("\r\n|[\r\v\f\x85\u2028\u2029]")
_HEADING = re.compile(r"#{1,6} +(?!\d+\b[.)]? .*[=+])(.*)")
_BOLD = re.compile(r"(?<![\w)*])\*\*(?=\S)([^*\n]+)(?<=\S)\*\*(?![\w(])")
_RULE = re.compile(r"\s*+(?:[-=*~─—]\s*+){3,}+")
_COLUMN_GAP = re.compile(r"(?<!\s)(?: {0,3}\t|\s{4})\s*+")
_ANSWER_SPACE = re.compile(
    rf"(?:(?i:{ANSWERS})\b[ .:=]*+|[a-zA-Z] ?= ?(?={BLANK}|$)"
    rf"|{BLANK}(?: ?[^\W\d_]+)?|{MARKS}|[\s,])++"
)
_MARKS = re.compile(MARKS)
_WORD = re.compile(r"[^\W\d_]+")
_UNSPACED_VERBS = re.compile("计算|解|求|化简|分解|証明|計算")
_NAMES = re.compile(r"\\[a-zA-Z]+|[a-z]{3,}")


class Row(NamedTuple):
    """A line of the list as it was given."""

    text: str
    is_heading: bool = False
    follows_gap: bool = False
    """Whether an empty line stands above it."""


@dataclass
class Item:
    text: str
    number: str = ""
    label: Label | None = None
    row: Row = Row("")  # noqa: RUF009
    gap: str = "\n"
    """The white space before its number. It is a line break if the item opens its row."""
    parts: list["Item"] = field(default_factory=list)

    @property
    def opens_row(self) -> bool:
        return self.gap == "\n"

    @property
    def indent(self) -> int:
        return len(self.row.text) - len(self.row.text.lstrip())

    @cached_property
    def _contents(self) -> tuple[list[str], str]:
        formulas, words, done = [], [], 0
        for stretch in stretches(self.text):
            words.append(self.text[done : stretch.start])
            formulas += [self.text[stretch.start : stretch.end]] * (stretch.kind == "math")
            done = stretch.end
        return formulas, _MARKS.sub("", " ".join([*words, self.text[done:]]))

    @property
    def formulas(self) -> list[str]:
        return self._contents[0]

    @property
    def words(self) -> str:
        return self._contents[1]

    @property
    def is_bare(self) -> bool:
        """Whether it is mathematics alone."""
        return bool(self.formulas) and not has_words(self.words.replace("II", ""))

    @property
    def has_data(self) -> bool:
        return bool(self.formulas) or any(map(str.isdigit, self.words))

    @property
    def has_verb(self) -> bool:
        words = self.words.lower()
        return not VERBS.isdisjoint(_WORD.findall(words)) or bool(_UNSPACED_VERBS.search(words))

    @property
    def is_answer_space(self) -> bool:
        return bool(_ANSWER_SPACE.fullmatch(self.text.replace("$", "")))

    def extend(self, below: "Item") -> None:
        self._contents = self.formulas + below.formulas, f"{self.words} {below.words}"
        self.text = f"{self.text}\n{below.text}".strip()


def is_system(items: Sequence[Item]) -> bool:
    """Whether these are equations in the same unknowns, and no more of them than of unknowns."""
    equations = [one for item in items for one in item.formulas[-1:] if re.search("[=<>≤≥]", one)]
    letters = [set(re.findall("[a-z]", _NAMES.sub("", one))) for one in equations]
    unknowns = set[str]().union(*letters)
    is_linked = all(one & other for one, other in zip(letters, letters[1:], strict=False))  # noqa: RUF007
    return 1 < len(items) == len(equations) <= len(unknowns) and is_linked


def rows_of(text: str) -> Iterator[Row]:
    """The lines that hold something. A displayed formula stays whole, however many it has."""
    text = _BREAK.sub("\n", _SPACE.sub(" ", _INVISIBLE.sub("", text)))
    text, follows_gap = _BOLD.sub(r"\1", text), False
    displays = iter([one for one in formulas_in(text) if "\\" in one.source or one.display])
    display, start = next(displays, None), 0
    for found in re.finditer(r"\n|\Z", text):
        while display and display.end <= found.start():
            display = next(displays, None)
        if display and display.start < found.start() and not _is_mispaired(text, display.start):
            continue
        line, start = text[start : found.start()].rstrip(), found.end()
        is_empty = not line or bool(_RULE.fullmatch(line))
        if not is_empty:
            heading = _HEADING.fullmatch(line)
            yield Row(heading[1] if heading else line, bool(heading), follows_gap)
        follows_gap = is_empty


def _is_mispaired(text: str, start: int) -> bool:
    """A single dollar that finds its partner only on a later line is a price."""
    return text[start] == "$" and text[start + 1] != "$" and text[start + 1] != "\\"


def items_of(rows: Sequence[Row]) -> Iterator[Item]:
    """The items in the order of their numbers, also where those run down two columns."""
    cut = [list(_cut(*pair)) for pair in zip(rows, labels_of([r.text for r in rows]), strict=True)]
    for _, run in groupby(cut, _style_of_row):
        block = list(run)
        items = [item for row in block for item in row]
        values = [item.label.value for item in items if item.label]
        if _style_of_row(block[0]) and len(items) > len(block) and len(set(values)) == len(items):
            items.sort(key=lambda item: item.label.value if item.label else 0)
        yield from items


def _style_of_row(items: list[Item]) -> str:
    styles = {item.label.style if item.label else "" for item in items}
    return styles.pop() if len(styles) == 1 else ""


def _cut(row: Row, labels: list[Label]) -> Iterator[Item]:
    text = row.text
    if lead := text[: labels[0].start if labels else None].strip():
        cells = [Item(cell, row=row) for cell in _COLUMN_GAP.split(lead)]
        are_columns = len(cells) > 1 and all(map(_is_whole, cells)) and not is_system(cells)
        yield from cells if are_columns else [Item(lead, row=row)]
    for at, label in enumerate(labels):
        end = labels[at + 1].start if at + 1 < len(labels) else None
        own, number = text[label.end : end].strip(), text[label.start : label.end].strip()
        own = own.rstrip(",;") if end else own
        if label.is_named and _MARKS.fullmatch(own):  # As in "Exercise 1 (4 points)".
            own, number = "", f"{number} {own}"
        before = text[labels[at - 1].end if at else 0 : label.start]
        gap = (
            before[len(before.rstrip().rstrip(",;") if at else before.rstrip()) :]
            if lead or at
            else "\n"
        )
        yield Item(own, number, label, row, gap)


def _is_whole(cell: Item) -> bool:
    """Whether a cell could be an exercise by itself."""
    is_cut = cell.text.startswith(("=", "+")) or cell.text.endswith(("+", "-"))
    is_lone = cell.text.replace(".", "").isalnum()
    return bool(cell.formulas) and not (is_cut or is_lone or cell.is_answer_space)
