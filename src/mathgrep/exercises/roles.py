"""Tells which items of a list are exercises, which instructions, and which headings."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, takewhile

from mathgrep.documents.readers.markers import BULLET
from mathgrep.exercises.exercise import Line, Role
from mathgrep.exercises.items import Item, Row, is_system, items_of
from mathgrep.exercises.numbering import Label
from mathgrep.exercises.vocabulary import ANSWERS, BLANK, OF_SEVERAL, SYSTEMS, TITLES

_OF_SEVERAL = re.compile(OF_SEVERAL, re.IGNORECASE)
_TITLE = re.compile(rf"\W*{TITLES}", re.IGNORECASE)
_FORM = re.compile(rf"\b{TITLES[:-2]} ?:? ?{BLANK}|^(?:{TITLES} ?:\s*+)++$|^- ?\d+ ?-$", re.I)
"""Matches a line for a pupil's name, or a page's number."""
_ANSWER_KEY = re.compile(rf"\W*{ANSWERS}\W*", re.IGNORECASE)
_AFTERTHOUGHT = re.compile(rf"\(|(?:{ANSWERS}|hint|hinweis|indication|pista) ?:", re.IGNORECASE)
_SYSTEMS = re.compile(SYSTEMS, re.IGNORECASE)
_QUESTION = re.compile("[?？]")
_ASKS = re.compile(f"[?？]|{BLANK}")
_STOPS = tuple(".?!:。？：")
_COLONS = (":", "：")
_SIGNS = tuple("+=<>×÷*/")
_WRAPPED = 50
"""A line of this many characters that ends in mid-sentence goes on in the next."""
_LARGEST_SYSTEM = 4
_LONGEST_ORDER = 5
"""A sentence of more words, above one with its own verb, is an exercise by itself."""
_MOST_LINES = 30
_DEEPEST = 4


def lines_of(rows: Sequence[Row]) -> Iterator[Line]:
    items, is_key, has_exercises = _nested(_joined(list(items_of(rows)))), False, False
    for at, item in enumerate(items):
        following = items[at + 1] if at + 1 < len(items) else None
        if has_exercises and _ANSWER_KEY.fullmatch(item.text) and not item.label:
            is_key = True
        elif item.row.is_heading:
            is_key = False
        for line in _lines(item, following, 0):
            has_exercises |= line.role == "exercise"
            yield line._replace(role="heading") if is_key else line


def _joined(items: list[Item]) -> list[Item]:
    """Joins to each item the further lines that it runs on to."""
    kept, at, wants_systems = list[Item](), 0, False
    while at < len(items):
        item, at = items[at], at + 1
        kept.append(item)
        if not (item.label or item.formulas):
            wants_systems = bool(_SYSTEMS.search(item.text))
        end = min(at + _MOST_LINES, len(items))
        while at < end and not (items[at].label or items[at].row.is_heading):
            ahead = items[at : at + _LARGEST_SYSTEM]
            bare = list(takewhile(lambda one: not one.label and one.is_bare, ahead))
            count = _system_size(item, bare) if item.label or wants_systems else 0
            if not count and item.label and len(bare) > 1 and not item.formulas:
                rest = (items[index] for index in range(at, len(items)))
                item.parts = list(takewhile(lambda one: not one.label and one.is_bare, rest))
                at += len(item.parts)
                break
            if not (count or _continues(item, items[at])):
                break
            for one in islice(ahead, count or 1):
                item.extend(one.text)
            at += count or 1
    return kept


def _system_size(item: Item, bare: list[Item]) -> int:
    """How many of the formulas below an item make a system, with its own if it has one."""
    own = [item] if item.formulas and "\n" not in item.text else []
    if not (own or (item.label and not item.formulas)):
        return 0
    sizes = range(len(bare), 0, -1)
    return next((size for size in sizes if is_system([*own, *bare[:size]])), 0)


def _continues(item: Item, below: Item) -> bool:
    """Whether a line without a number belongs to the item above it."""
    if (item.row.is_heading and not item.label) or _FORM.search(below.text):
        return False
    if _ANSWER_KEY.fullmatch(below.text) and "_" not in below.text:
        return False
    if not item.text or (below.is_answer_space and (item.label or item.has_data)):
        return True
    if below.text.startswith(_SIGNS[1:-2]) or item.text.endswith(("+", "-", "−", ",")):
        return True
    last_line = item.text.rpartition("\n")[2]
    is_open = not (item.is_bare or item.text.endswith(_STOPS) or below.row.follows_gap)
    starts_small = (
        not below.is_bare and below.words.startswith(below.text[:2]) and below.text[0].islower()
    )
    if is_open and (
        starts_small or (item.label and len(last_line) >= _WRAPPED and not below.has_verb)
    ):
        return True
    if not item.label or item.row.is_heading or _TITLE.match(below.text):
        return False
    if below.is_bare:
        return not item.is_bare
    if (starts_small and not below.has_verb) or _AFTERTHOUGHT.match(below.text):
        return True
    if below.row.follows_gap and not item.text.endswith(_COLONS):
        return False
    is_indented = below.indent > item.indent
    lacks_task = not (item.is_bare or item.has_verb or _ASKS.search(item.text))
    is_question = bool(_QUESTION.search(below.words)) and not item.is_bare
    is_general = _OF_SEVERAL.search(below.text) and not is_question
    is_sentence = below.text.endswith(_STOPS) or below.has_verb or below.has_data
    is_due = lacks_task or is_question or item.text.endswith(_COLONS)
    return is_indented or (is_due and is_sentence and not is_general)


def _nested(items: list[Item]) -> list[Item]:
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
    if not (items[0].opens_row and parent.text and parent.has_data):
        return True
    has_second = first and second and second.style == first.style and len(items) > 1
    return bool(first and first.value <= 1 and (has_second or not parent.is_bare))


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
    elif not item.text or (not item.label and _FORM.search(item.text)):
        yield Line("heading", item.text or item.number)
    elif item.row.is_heading and (not item.label or _is_title(item)):
        is_order = item.has_verb and item.text.endswith(_STOPS)
        yield Line("instruction" if is_order else "heading", item.text, item.number)
    else:
        is_listed = item.label or depth or item.is_bare
        yield Line(
            "exercise" if is_listed else _role(item, following), item.text, item.number, depth
        )


def _is_one_question(item: Item) -> bool:
    """Whether the parts are answers to choose from, or questions on the data before them."""
    label = item.parts[0].label
    is_question = bool(_QUESTION.search(item.words))
    if not label or (_is_title(item) and label.style.strip("().:") != "I"):
        return False
    if (label.style.strip("().:") == "I" or _SYSTEMS.search(item.text)) and is_system(item.parts):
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
    return not (item.has_verb or item.formulas or item.text.endswith(_STOPS))


def _role(item: Item, following: Item | None) -> Role:
    """The role of a line that has words, and no number before it."""
    text, is_question = item.text, bool(_QUESTION.search(item.words))
    has_relation = any(re.search("[=<>≤≥]", one) for one in item.formulas)
    is_sentence = item.has_verb or text.endswith(_STOPS)
    if _TITLE.match(text) and not (has_relation or is_question):
        is_order = item.has_verb and (text.endswith(".") or ": " in text)
        return "instruction" if is_order else "heading"
    has_math = any(not one.isalnum() for one in item.formulas)
    if not (is_sentence or has_math or is_question) or (
        text[-1] == "!" and not item.has_data and not item.has_verb
    ):
        return "heading"
    if not following:
        return "exercise" if item.has_data or is_question else "instruction"
    if text.endswith(_COLONS) or (
        _OF_SEVERAL.search(text)
        and not (is_question and item.has_data)
        and (following.label or following.is_bare or not item.has_data)
    ):
        return "instruction"
    if following.label:
        return "exercise" if is_question and item.has_data and following.has_verb else "instruction"
    if item.has_data:
        return "exercise"
    is_whole = is_question or (following.has_verb and len(text.split()) > _LONGEST_ORDER)
    return "exercise" if is_whole and not following.is_bare else "instruction"
