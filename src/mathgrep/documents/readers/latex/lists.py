"""Reads lists, with the markers that LaTeX prints, and the questions and parts of an exam."""

import re
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import NamedTuple

from mathgrep.documents.readers.latex.commands import OVERLAY
from mathgrep.documents.readers.latex.cursor import TITLE, Cursor, Scope
from mathgrep.documents.readers.latex.options import options_in
from mathgrep.documents.readers.latex.statements import Statements
from mathgrep.documents.readers.markers import BULLET, numeral
from mathgrep.formula.notation.tables import each


class _Style(NamedTuple):
    marker: str
    """The marker, in which `\\alph*` and the like stand for the number. If empty, depth decides."""
    commands: tuple[str, ...] = (r"\item",)


_CHOICES = (r"\choice", r"\correctchoice", r"\CorrectChoice")
_QUESTIONS = (r"\question", r"\bonusquestion", r"\titledquestion", r"\bonustitledquestion")
_STYLES = {
    **each("enumerate compactenum inparaenum asparaenum", _Style("")),
    **each(
        """itemize compactitem inparaitem asparaitem description compactdesc list
        thebibliography""",
        _Style(BULLET, (r"\item", r"\bibitem")),
    ),
    **each("choices oneparchoices", _Style(r"\Alph*.", _CHOICES)),
    **each("checkboxes oneparcheckboxes", _Style("○", _CHOICES)),
    "questions": _Style(r"\arabic*.", (*_QUESTIONS, r"\item")),
    "parts": _Style(r"(\alph*)", (r"\part", r"\bonuspart", r"\item")),
    "subparts": _Style(r"\roman*.", (r"\subpart", r"\bonussubpart")),
    "subsubparts": _Style(r"\greeknum*)", (r"\subsubpart", r"\bonussubsubpart")),
    "tasks": _Style(r"\alph*)", (r"\task",)),
    "ExerciseList": _Style(BULLET, (r"\Exercise", r"\Answer")),
}
_WITHOUT_ENVIRONMENT = {
    r"\Question": r"\arabic*.",
    r"\subQuestion": r"(\alph*)",
    r"\subsubQuestion": r"\roman*.",
}
"""The items of the exercise package, of which the first begins its list."""
ITEMS = frozenset(_WITHOUT_ENVIRONMENT).union(*(style.commands for style in _STYLES.values()))

_LEVELS = (("i", "arabic", "%s."), ("ii", "alph", "(%s)"), ("iii", "roman", "%s."),
           ("iv", "Alph", "%s."))  # fmt: skip
"""The counter, the numerals and the marker of `enumerate` at each depth."""
_COUNTER = re.compile(r"\\@?(arabic|[aA]lph|[rR]oman|greeknum)\s*+(?:\*|\{\w*+\}|\\c@\w++)")
_SAMPLES = {"1": "arabic", "a": "alph", "A": "Alph", "i": "roman", "I": "Roman"}
_SAMPLE = re.compile(r"\\[a-zA-Z]++|\{[^{}]*+\}|(?<![a-zA-Z])([1aAiI])(?![a-zA-Z])")
_MARKUP = re.compile(r"\\[a-zA-Z@]++\s*+|\\.|[{}$~]")
_NUMBER = re.compile(
    r"[(\[]?(?:\d{1,4}[a-z]?|[a-zA-Z]|[ivx]{1,6}|[IVX]{1,6})'*+[.)\]]++|\d{1,4}|[-*]++"
)
_COLUMNS = re.compile(r"\s*+\(\d++\)")
_LONGEST_MARKER = 200
_HIGHEST_ROMAN = 399
_ALPHABETS = {"alph": "abcdefghijklmnopqrstuvwxyz", "greeknum": "αβγδε"}


@dataclass(slots=True, eq=False)
class _List:
    style: _Style
    is_enumerate: bool
    count: int = 0
    scope: Scope = field(init=False)


class Lists:
    def __init__(self, cursor: Cursor, statements: Statements) -> None:
        self._cursor = cursor
        self._statements = statements
        self._open: list[_List] = []
        self._last_counts: dict[int, int] = {}
        """How far the latest `enumerate` of each depth had counted, for one that resumes it."""

    def begin(self, name: str) -> bool:
        cursor, style = self._cursor, _STYLES.get(name.removesuffix("*"))
        if not style or cursor.innermost(TITLE):
            return False
        option, count = cursor.source.option() or "", 0
        for _ in range({"list": 2, "thebibliography": 1}.get(name, 0)):
            cursor.source.argument()
        if name == "tasks":
            cursor.source.take(_COLUMNS)
        marker = style.marker
        if marker != BULLET:
            options = options_in(option) if option else {}
            marker = options.get("label") or _from_sample(options) or marker or self._default()
            if (start := options.get("start", "")[:9]).isdecimal():
                count = int(start) - 1
            elif "resume" in options or "resume*" in options:
                count = self._last_counts.get(len(self._open), 0)
        self._enter(name, _List(style._replace(marker=marker), not style.marker, count))
        return True

    def item(self, command: str) -> bool:
        """Begins an item, if this command does so in one of the open lists."""
        cursor = self._cursor
        own = next((one for one in reversed(self._open) if command in one.style.commands), None)
        if not own and command in _WITHOUT_ENVIRONMENT and cursor.innermost("Exercise", "Answer"):
            own = _List(_Style(_WITHOUT_ENVIRONMENT[command], (command,)), is_enumerate=False)
            self._enter(command, own)
        if own is None or own not in self._open or cursor.innermost(TITLE):
            return False
        if command == r"\item" and own.scope.name != "questions":
            # Within a statement, an item of an unknown list does not continue the outer list.
            if cursor.scopes[-1] is not own.scope:
                return False
        else:
            cursor.return_to(own.scope)
        if own.scope.name == "ExerciseList":
            self._statements.statement(command[1:], command[1:])
        else:
            self._item(own, command)
        return True

    def set_counter(self) -> None:
        counter, value = self._cursor.source.argument(), self._cursor.source.argument()[:9]
        if self._open and counter.startswith(("enum", "question")) and value.isdecimal():
            self._open[-1].count = int(value)

    def _item(self, own: _List, command: str) -> None:
        cursor, source = self._cursor, self._cursor.source
        source.take(OVERLAY)
        if command == r"\task":
            source.accept("*")
        title = source.argument() if "titled" in command else ""
        option = None if command in _CHOICES else source.option()
        given = option.strip() if option is not None and command in (r"\item", r"\task") else None
        if given is None:
            own.count += 1
            marker = _marker(own.style.marker, own.count)
        else:
            marker = given if _NUMBER.fullmatch(given) else BULLET
        key = cursor.key(source.argument()) if command == r"\bibitem" else ""
        cursor.passages.item(f"[{key}]" if key else marker, len(self._open))
        own.scope.label = cursor.passages.anchor
        if key:
            cursor.passages.anchor(key)
        elif own.scope.name == "questions":
            self._statements.untitled("@question", "exercise", title)
        elif given and given != marker:
            cursor.push(rf"\textbf{{{given}}} " if "desc" in own.scope.name else f"{given} ")

    def _enter(self, name: str, new: _List) -> None:
        new.scope = Scope(name, self._leave)
        self._cursor.passages.end()
        self._open.append(new)
        self._cursor.enter(new.scope)

    def _leave(self) -> None:
        left = self._open.pop()
        if left.is_enumerate:
            self._last_counts[len(self._open)] = left.count
        self._cursor.passages.item("", len(self._open))

    def _default(self) -> str:
        """The marker of an `enumerate` that begins here, which the author may have redefined."""
        depth = sum(one.is_enumerate for one in self._open)
        level, numerals, marker = _LEVELS[min(depth, len(_LEVELS) - 1)]
        known, counter = self._cursor.macros.known, rf"\theenum{level}"
        own, own_counter = known.get(rf"\labelenum{level}"), known.get(counter)
        number = own_counter.body if own_counter else rf"\{numerals}*"
        return own.body[:_LONGEST_MARKER].replace(counter, number) if own else marker % number


def _from_sample(options: dict[str, str]) -> str:
    """Reads a marker that is given as its first value, as in `[(i)]`."""
    key, value = next(iter(options.items()), ("", ""))
    found = next((one for one in _SAMPLE.finditer(key) if one[1]), None)
    if value or not found:
        return ""
    return rf"{key[: found.start()]}\{_SAMPLES[found[1]]}*{key[found.end() :]}"


@lru_cache(1024)
def _marker(template: str, number: int) -> str:
    numbered = _COUNTER.sub(partial(_numeral, number), template[:_LONGEST_MARKER])
    return _MARKUP.sub("", numbered).strip() or BULLET


def _numeral(number: int, counter: re.Match[str]) -> str:
    style, written = counter[1].lower(), str(number)
    if 0 < number <= len(letters := _ALPHABETS.get(style, "")):
        written = letters[number - 1]
    elif style == "roman" and number <= _HIGHEST_ROMAN:
        written = numeral(number, "i")
    # The braces keep the numeral from running into the name of a command before it.
    return f"{{{written.upper() if counter[1][0].isupper() else written}}}"
