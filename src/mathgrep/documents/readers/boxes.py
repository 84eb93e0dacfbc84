"""Adds headings, boxes and captions, whose own words may state their kinds and numbers."""

import re
from collections.abc import Sequence

from mathgrep.documents.document import Math
from mathgrep.documents.kinds import KIND_OF_WORD, PassageKind
from mathgrep.documents.readers.parts import Label, Part, is_shown, words_of, write
from mathgrep.documents.readers.passages import Passages
from mathgrep.documents.readers.structure.drafts import Reference
from mathgrep.documents.readers.structure.openers import stated_by
from mathgrep.documents.readers.structure.titles import title_of

_PLAIN_BOXES = "topic sidebar aside margin card dropdown toggle details"
_KINDS: dict[PassageKind, str] = {
    "theorem": "criterion hypothesis",
    "definition": "assumption",
    "remark": "admonition attention danger error important info seealso bug failure success",
    "text": f"algorithm {_PLAIN_BOXES}",
}
_KIND_OF_BOX = KIND_OF_WORD | {name: kind for kind in _KINDS for name in _KINDS[kind].split()}
_UNPRINTED = frozenset([*_PLAIN_BOXES.split(), "admonition", "seealso"])
"""The boxes that print no word of their own."""
_NAMED_LAST = ("theorem", "definition", "example")
"""The kinds whose word may end a title, as in "The spectral theorem"."""
_SECTION_NUMBER = re.compile(r"\d{1,2}(?:(?:\.\d{1,2})++|(?=\.))(?=\.?\s)")


def is_box(name: str) -> bool:
    """Whether a directive or a class of this name is a statement or another box."""
    return _KIND_OF_BOX.get(name, "caption") != "caption"


def open_box(
    passages: Passages, name: str, title: Sequence[Part], line: int | None, label: str | None = None
) -> None:
    """Opens a box such as a "lemma" or a "note". A note may have the title of a statement."""
    kind = _KIND_OF_BOX[name] if is_box(name) else "text"
    word = name.capitalize() if is_box(name) and name not in _UNPRINTED else None
    if not (text := _text(title)):
        passages.open(kind, word, label=label)
        return
    stated, is_note = stated_by(text), kind in ("remark", "text")
    if stated and (stated.kind == "caption" or not (is_note or stated.kind == kind)):
        stated = None
    if stated:
        kind = stated.kind
    elif is_note and (last := KIND_OF_WORD.get(text.split()[-1].lower())) in _NAMED_LAST:
        kind = last
    passages.open(kind, None if stated or (is_note and name != "remark") else word, label=label)
    passages.begin_name(line)
    write(passages, title, line)
    passages.end_name()
    if stated and (block := passages.block):
        block.word, block.number, block.name = stated.word, stated.number, stated.name


def add_heading(passages: Passages, parts: Sequence[Part], level: int, line: int | None) -> None:
    if not any(map(is_shown, parts)):
        write(passages, parts, line)
        return
    number = _SECTION_NUMBER.match(words_of(parts))
    passages.item("", 0)
    passages.begin_heading(number=number[0] if number else None)
    write(passages, parts, line)
    passages.end_heading(level)


def add_caption(
    passages: Passages, parts: Sequence[Part], line: int | None, word: str | None = None
) -> None:
    """Adds a caption. References call it by `word`, unless it states a word of its own."""
    label = next((part for part in parts if isinstance(part, Label)), None)
    if not (text := _text(parts)):
        if not (label and word):
            write(passages, parts, line)
            return
        parts = [word, *parts]  # The label needs a passage to lead to.
    passages.open("caption", label=label.name if label else None)
    write(passages, [part for part in parts if part is not label], line)
    stated = stated_by(text)
    if block := passages.block:
        block.word, block.number = (stated.word, stated.number) if stated else (word, None)
    passages.close()


def _text(parts: Sequence[Part]) -> str:
    return title_of(part for part in parts if isinstance(part, str | Math | Reference))
