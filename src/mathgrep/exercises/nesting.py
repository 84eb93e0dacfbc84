"""Puts together the items of a list: an exercise's further lines, and a question's parts."""

import re
from itertools import islice, takewhile

from mathgrep.exercises.items import Item, is_system
from mathgrep.exercises.labels import Label
from mathgrep.exercises.vocabulary import (
    ANSWER_KEY,
    ANSWERS,
    BLANK,
    COLONS,
    FORM,
    OF_SEVERAL,
    QUESTION,
    STOPS,
    SYSTEMS,
    TITLE,
)

_AFTERTHOUGHT = re.compile(rf"\(|(?:{ANSWERS}|hint|hinweis|indication|pista) ?:", re.IGNORECASE)
_ASKS = re.compile(f"[?？]|{BLANK}")
_SIGNS = tuple("+=<>×÷*/")
_WRAPPED = 50
"""A line of this many characters that ends in mid-sentence goes on in the next."""
_LARGEST_SYSTEM = 4
_MOST_LINES = 30
_DEEPEST = 4


def joined(items: list[Item]) -> list[Item]:
    """Joins to each item the further lines that it runs on to."""
    kept, at, wants_systems = list[Item](), 0, False
    while at < len(items):
        item, at = items[at], at + 1
        kept.append(item)
        if not (item.label or item.formulas):
            wants_systems = bool(SYSTEMS.search(item.text))
        end = min(at + _MOST_LINES, len(items))
        while at < end and not (items[at].label or items[at].row.is_heading):
            ahead = items[at : at + _LARGEST_SYSTEM]
            bare = list(takewhile(lambda one: not one.label and one.is_bare, ahead))
            count = _system_size(item, bare) if item.label or wants_systems else 0
            if not count and item.label and len(bare) > 1 and _is_imperative(item):
                rest = (items[index] for index in range(at, len(items)))
                item.parts = list(takewhile(lambda one: not one.label and one.is_bare, rest))
                at += len(item.parts)
                break
            if not (count or _continues(item, items[at])):
                break
            for one in islice(ahead, count or 1):
                item.extend(one)
            at += count or 1
    return kept


def _is_imperative(item: Item) -> bool:
    return not item.has_data and (item.has_verb or item.text.endswith(COLONS) or not item.text)


def _system_size(item: Item, bare: list[Item]) -> int:
    """How many of the formulas below an item make a system, with its own if it has one."""
    own = [item] if item.formulas and "\n" not in item.text else []
    if not (own or (item.label and not item.formulas)):
        return 0
    sizes = range(len(bare), 0, -1)
    return next((size for size in sizes if is_system([*own, *bare[:size]])), 0)


def _continues(item: Item, below: Item) -> bool:
    """Whether a line without a number belongs to the item above it."""
    if (item.row.is_heading and not item.label) or FORM.search(below.text):
        return False
    if ANSWER_KEY.fullmatch(below.text):
        return False
    if not item.text or (below.is_answer_space and (item.label or item.has_data)):
        return True
    if below.text.startswith(_SIGNS[1:-2]) or item.text.endswith(("+", "-", "−", ",")):
        return True
    last_line = item.text.rpartition("\n")[2]
    is_open = not (item.is_bare or item.text.endswith(STOPS) or below.row.follows_gap)
    starts_small = (
        not below.is_bare and below.words.startswith(below.text[:2]) and below.text[0].islower()
    )
    if is_open and (
        starts_small or (item.label and len(last_line) >= _WRAPPED and not below.has_verb)
    ):
        return True
    if not item.label or item.row.is_heading or TITLE.match(below.text):
        return False
    if below.is_bare:
        return not item.is_bare or below.indent > item.indent
    if (starts_small and not below.has_verb) or _AFTERTHOUGHT.match(below.text):
        return True
    if below.row.follows_gap and not item.text.endswith(COLONS):
        return False
    is_indented = below.indent > item.indent
    lacks_task = not (item.is_bare or item.has_verb or _ASKS.search(item.text))
    is_question = bool(QUESTION.search(below.words)) and not item.is_bare
    is_general = OF_SEVERAL.search(below.text) and not is_question
    is_sentence = below.text.endswith(STOPS) or below.has_verb or below.has_data
    is_due = lacks_task or is_question or item.text.endswith(COLONS)
    return is_indented or (is_due and is_sentence and not is_general)


def nested(items: list[Item]) -> list[Item]:
    """Puts each item under the one whose part it is. A new style of label opens a level."""
    top, path = list[Item](), list[Item]()
    for at, item in enumerate(items):
        if not item.label or item.row.is_heading:
            path = []
        elif (level := _level_of(item, item.label, path)) is not None:
            path = path[:level]
        elif path and not (len(path) < _DEEPEST and _opens_parts(path[-1], items[at : at + 2])):
            is_part = len(path) > 1 and path[-2].label and item.label.value <= 1
            path = path[:-1] if is_part else []
        (path[-1].parts if path else top).append(item)
        if item.label or (at + 1 < len(items) and not items[at + 1].opens_row):
            path.append(item)
    return top


def _level_of(item: Item, label: Label, path: list[Item]) -> int | None:
    """The open level that an item goes on with. An indented 1 begins a level of its own."""
    levels = [at for at, one in enumerate(path) if one.label and one.label.style == label.style]
    if not levels or (label.value <= 1 and item.indent > path[levels[-1]].indent + 1):
        return None
    return min(levels, key=lambda at: abs(path[at].indent - item.indent))


def _opens_parts(parent: Item, items: list[Item]) -> bool:
    first, second = items[0].label, items[-1].label
    if first and first.is_named and parent.has_data:
        return False
    if not (items[0].opens_row and parent.text and parent.has_data):
        return True
    has_second = first and second and second.style == first.style and len(items) > 1
    return bool(first and first.value <= 1 and (has_second or not parent.is_bare))
