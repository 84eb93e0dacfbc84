"""Reads TeX by tokens and arguments, and lets macro expansions be pushed in front of it."""

import re
from collections.abc import Iterable
from functools import lru_cache

from mathgrep.runtime.regexes import regex

COMMAND = regex(r"\\(?:[a-zA-Z@]++|.)", re.DOTALL)
CLOSERS = {"$$": "$$", "$": "$", r"\(": r"\)", r"\[": r"\]"}
"""Maps each delimiter that opens a formula to the one that closes it."""

_SPACES = r"(?:[ \t]++|%\n|\n(?![ \t]*+\n))*+"
"""Matches spaces up to a blank line, including the `%` and newline that a comment leaves."""
_ONLY_SPACES = regex(_SPACES)
_TOKEN = regex(rf"{COMMAND.pattern}|.?", re.DOTALL)
_FLAT_GROUP = regex(r"\{([^{}\\]*+)\}")
_FINAL_WORD = regex(r"\\[a-zA-Z@]++\Z")
_LONGEST_NAME = 64
_MAX_RECOVERIES = 8
"""The most unclosed arguments to recover from. Each costs a search to the end of the text."""

Mark = tuple[int, str, int]
"""A place in a source: the level of expansion, its text and the position in that."""


class Source:
    """A cursor over TeX, with a stack of the macro expansions that are being read.

    `text` is the innermost expansion, or else the original text, and is read from `position`.
    """

    def __init__(self, text: str, line: int = 1) -> None:
        self.text = text
        self.position = 0
        self.depth = 0
        """How many nested expansions led to `text`."""
        self._suspended: list[tuple[str, int, int]] = []
        self._line = self._latest_line = line
        self._counted = 0
        self._recoveries = 0

    def line(self) -> int:
        """Returns the current line. It is right in expansions too, as bodies have no newlines."""
        self._count_lines()
        if self._line > self._latest_line:
            self._latest_line = self._line
        return self._latest_line

    def push(self, text: str, depth: int) -> None:
        """Suspends the current text, so that this one is read next."""
        self._count_lines()
        self._line -= text.count("\n")
        self._suspended.append((self.text, self.position, self.depth))
        self.text, self.position, self.depth, self._counted = text, 0, depth, 0

    def resume(self) -> bool:
        """Goes back to the text that the current one suspended. Returns False if there is none."""
        self.position = len(self.text)
        if not self._suspended:
            return False
        self._count_lines()
        self.text, self.position, self.depth = self._suspended.pop()
        self._counted = self.position
        return True

    def mark(self) -> Mark:
        return len(self._suspended), self.text, self.position

    def stands_at(self, mark: Mark) -> bool:
        """Whether only expansions have been read since the mark was made."""
        level, text, position = mark
        if level >= len(self._suspended):
            return self.mark() == mark
        return self._suspended[level][:2] == (text, position)

    def scan(self, pattern: re.Pattern[str], passed: list[str] | None = None) -> str:
        """Consumes the text through the next match, and returns the match, or "" at the end.

        The text before the match is appended to `passed`.
        """
        while True:
            match = pattern.search(self.text, self.position)
            if passed is not None:
                passed.append(self.text[self.position : match.start() if match else None])
            if match:
                self.position = match.end()
                return match[0]
            if not self.resume():
                return ""

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Consumes a match of the pattern, if there is one at the current position."""
        if match := pattern.match(self.text, self.position):
            self.position = match.end()
        return match

    def skip_spaces(self) -> None:
        self.take(_ONLY_SPACES)
        while self.position == len(self.text) and self.resume():
            self.take(_ONLY_SPACES)

    def peek(self) -> str:
        """Returns the next token after any spaces, or "" at the end."""
        if (first := self.text[self.position : self.position + 1]) not in " \t\n%\\":
            return first
        self.skip_spaces()
        match = _TOKEN.match(self.text, self.position)
        return match[0] if match else ""

    def token(self) -> str:
        token = self.peek()
        self.position += len(token)
        return token

    def accept(self, token: str) -> bool:
        """Takes the next token if it is this one."""
        found = self.peek() == token
        self.position += found * len(token)
        return found

    def argument(self) -> str:
        """Reads a group, without its braces, or else a single token."""
        if flat := self.take(_FLAT_GROUP):
            return flat[1]
        token = self.peek()
        if token != "{":
            return "" if token == "}" else self.token()
        if flat := self.take(_FLAT_GROUP):
            return flat[1]
        self.position += 1
        return self.until("}")

    def option(self, opener: str = "[", closer: str = "]") -> str | None:
        """Reads an optional argument in brackets. Returns None if none comes next."""
        return self.until(closer, opener) if self.accept(opener) else None

    def until(self, closer: str, opener: str = "{") -> str:
        """Reads through the next `closer` that is not nested, and returns the text before it."""
        pattern = _delimiters(closer, opener)
        taken: list[str] = []
        braces = brackets = 0
        while token := self.scan(pattern, taken):
            if not braces and not brackets and token == closer:
                return joined(taken)
            if token in "{}":
                braces += 1 if token == "{" else -1
            elif not braces:
                brackets += (token == opener) - (token == closer)
            if braces < 0:
                self.position -= 1
                return joined(taken)
            taken.append(token)
        return self._first_paragraph(joined(taken))

    def _first_paragraph(self, unclosed: str) -> str:
        """Ends an unclosed argument at its first blank line, and pushes the rest back.

        One missing brace then does not swallow the rest of the document.
        """
        first, gap, rest = unclosed.partition("\n\n")
        self._recoveries += 1
        if rest and self._recoveries <= _MAX_RECOVERIES:
            self.push(gap + rest, self.depth)
        return first

    def _count_lines(self) -> None:
        self._line += self.text.count("\n", self._counted, self.position)
        self._counted = self.position


def joined(parts: Iterable[str]) -> str:
    """Joins pieces of TeX, with a space wherever a letter would run into a command's name."""
    pieces = [""]
    for part in parts:
        if part:
            if part[0].isalpha() and _FINAL_WORD.search(pieces[-1][-_LONGEST_NAME:]):
                pieces.append(" ")
            pieces.append(part)
    return "".join(pieces)


@lru_cache(256)
def _delimiters(closer: str, opener: str) -> re.Pattern[str]:
    end = "(?![a-zA-Z@])" if _FINAL_WORD.search(closer) else ""
    return re.compile(rf"{re.escape(closer)}{end}|{re.escape(opener)}|{COMMAND.pattern}|[{{}}]")
