"""Tells which items of a list are exercises, which instructions, and which headings."""

import re
from collections.abc import Iterator, Sequence

from mathgrep.documents.readers.markers import BULLET
from mathgrep.exercises.exercise import Line, Role
from mathgrep.exercises.items import Item, Row, is_system, items_of
from mathgrep.exercises.nesting import joined, nested
from mathgrep.exercises.vocabulary import (
    ANSWER_KEY,
    COLONS,
    FORM,
    GIVENS,
    OF_SEVERAL,
    OF_THE_LIST,
    QUESTION,
    STOPS,
    SYSTEMS,
    TITLE,
)

_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_LONG_WORD = re.compile(r"[^\W\d_]{4,}")
_LONGEST_INSTRUCTION = 5
"""A sentence of more words than this, above one with its own verb, is an exercise by itself."""


def lines_of(rows: Sequence[Row]) -> Iterator[Line]:
    items, is_key, has_exercises = nested(joined(list(items_of(rows)))), False, False
    for at, item in enumerate(items):
        following = items[at + 1] if at + 1 < len(items) else None
        counts_anew = following and following.label and following.label.value <= 1
        if has_exercises and counts_anew and ANSWER_KEY.fullmatch(item.text) and not item.label:
            is_key = True
        elif item.row.is_heading:
            is_key = False
        for line in _lines(item, following, 0):
            has_exercises |= line.role == "exercise"
            yield line._replace(role="heading") if is_key else line


def _lines(item: Item, following: Item | None, depth: int) -> Iterator[Line]:
    if item.parts and _is_one_question(item):
        yield Line("exercise", _whole_text(item), item.number, depth)
    elif item.parts:
        role: Role = "heading" if _is_title(item) and not depth else "instruction"
        inner = depth + bool(item.text and role == "instruction")
        lines = [line for part in item.parts for line in _lines(part, None, inner)]
        if item.text:
            yield Line(role, item.text, item.number, inner)
        elif lines:
            number = item.number + " " * bool(item.parts[0].gap) + lines[0].number
            lines[0] = lines[0]._replace(number=number.strip())
        yield from lines
    elif not item.text or (not item.label and FORM.search(item.text)):
        yield Line("heading", item.text or item.number)
    elif item.row.is_heading and (not item.label or _is_title(item)):
        is_imperative = item.has_verb and item.text.endswith(STOPS)
        yield Line("instruction" if is_imperative else "heading", item.text, item.number)
    else:
        role = "exercise" if item.label or depth or item.is_bare else _role(item, following)
        yield Line(role, item.text, item.number, depth)


def _is_one_question(item: Item) -> bool:
    """Whether the parts are answers to choose from, or questions on the data before them."""
    label = item.parts[0].label
    is_question = bool(QUESTION.search(item.words))
    if not label or (_is_title(item) and label.style.strip("().:") != "I"):
        return False
    if (label.style.strip("().:") == "I" or SYSTEMS.search(item.text)) and is_system(item.parts):
        return all(len(part.formulas) == 1 for part in item.parts)
    if "A" in label.style and len(item.parts) > 2 and (is_question or item.formulas):
        return True
    return item.has_data and not all(part.formulas or part.parts for part in item.parts)


def _whole_text(item: Item) -> str:
    """An item with its parts. A dash before a part becomes a bullet, lest it be read as a minus."""
    texts = [item.text]
    for part in item.parts:
        number = BULLET if part.label and not part.label.value else part.number
        texts += part.gap, f"{number} {_whole_text(part)}".strip()
    return "".join(texts).strip()


def _is_title(item: Item) -> bool:
    return not (item.has_verb or item.formulas or item.text.endswith(STOPS))


def _role(item: Item, following: Item | None) -> Role:
    """The role of a line that has words, and no number before it."""
    text, is_question = item.text, bool(QUESTION.search(item.words))
    has_math = any(not one.isalnum() for one in item.formulas)
    if TITLE.match(text) and not (is_question or "=" in text):
        is_imperative = item.has_verb and (text.endswith(".") or ": " in text)
        return "instruction" if is_imperative else "heading"
    has_numbers = len(_NUMBER.findall(item.words)) > 1
    is_story = has_numbers and not (OF_THE_LIST.search(text) or _is_capitalised(item.words))
    is_sentence = item.has_verb or (text.endswith(STOPS) and text[-1] != "!")
    if not (is_sentence or has_math or is_question or is_story):
        return "heading"
    if not following:
        return "exercise" if item.has_data or is_question else "instruction"
    if text.endswith(COLONS):
        return "instruction"
    if has_math:
        is_given = GIVENS.search(text) and (following.label or OF_SEVERAL.search(text))
        return "instruction" if is_given or OF_THE_LIST.search(text) else "exercise"
    if is_story or (is_question and item.has_data):
        asks = is_question or item.has_verb
        return "exercise" if asks or not following.label else "instruction"
    return "exercise" if _stands_alone(item, following) else "instruction"


def _is_capitalised(words: str) -> bool:
    """Whether words are written as a title is: "MATH 151, Review for Midterm 2"."""
    long = _LONG_WORD.findall(words)
    return len(long) > 1 and all(word[0].isupper() for word in long)


def _stands_alone(item: Item, following: Item) -> bool:
    """Whether a sentence without a formula is an exercise, and no instruction for the next line."""
    if following.label or OF_SEVERAL.search(item.text) or OF_THE_LIST.search(item.text):
        return False
    is_long = following.has_verb and len(item.text.split()) > _LONGEST_INSTRUCTION
    return item.has_data or (bool(is_long or QUESTION.search(item.words)) and not following.is_bare)
