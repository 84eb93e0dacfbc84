"""TeX that is being read: by tokens and arguments, with expansions put in front of it."""

import re
from collections.abc import Iterable
from functools import lru_cache

COMMAND = re.compile(r"\\(?:[a-zA-Z@]++|.)", re.DOTALL)
CLOSERS = {"$$": "$$", "$": "$", r"\(": r"\)", r"\[": r"\]"}
"""What ends a formula, by what begins it."""

_SPACES = r"(?:[ \t]++|%\n|\n(?![ \t]*+\n))*+"
"""They stop at a blank line. `%` and a line's end are what a comment leaves behind."""
_ONLY_SPACES = re.compile(_SPACES)
_TOKEN = re.compile(rf"{COMMAND.pattern}|.?", re.DOTALL)
_FLAT_GROUP = re.compile(r"\{([^{}\\]*+)\}")
_FINAL_WORD = re.compile(r"\\[a-zA-Z@]++\Z")
_LONGEST_NAME = 64
_MOST_RECOVERIES = 8
"""Of arguments that are never closed. Each one costs a search to the end of the text."""


class Source:
    """`text` is the innermost expansion, or else the text given, and is read from `position`."""

    def __init__(self, text: str, line: int = 1) -> None:
        self.text = text
        self.position = 0
        self.depth = 0
        """How many expansions, one from another, led to `text`."""
        self._suspended: list[tuple[str, int, int]] = []
        self._line = self._latest_line = line
        self._counted = 0
        self._recoveries = 0

    def line(self) -> int:
        """The line at `position`. It holds within arguments too, as bodies have no line ends."""
        self._count_lines()
        if self._line > self._latest_line:
            self._latest_line = self._line
        return self._latest_line

    def push(self, text: str, depth: int) -> None:
        """Has this text read next."""
        self._count_lines()
        self._line -= text.count("\n")
        self._suspended.append((self.text, self.position, self.depth))
        self.text, self.position, self.depth, self._counted = text, 0, depth, 0

    def resume(self) -> bool:
        """Leaves `text` for what it interrupted, if there is any such."""
        self.position = len(self.text)
        if not self._suspended:
            return False
        self._count_lines()
        self.text, self.position, self.depth = self._suspended.pop()
        self._counted = self.position
        return True

    def scan(self, pattern: re.Pattern[str], passed: list[str] | None = None) -> str:
        """Takes the next match, or all that is left. What comes before it goes to `passed`."""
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
        """Takes the pattern if it comes right here."""
        if match := pattern.match(self.text, self.position):
            self.position = match.end()
        return match

    def skip_spaces(self) -> None:
        self.take(_ONLY_SPACES)
        while self.position == len(self.text) and self.resume():
            self.take(_ONLY_SPACES)

    def peek(self) -> str:
        """The next token after any spaces, which is empty at the end."""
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
        """A group without its braces, or else one token."""
        token = self.peek()
        if token != "{":
            return "" if token == "}" else self.token()
        if flat := self.take(_FLAT_GROUP):
            return flat[1]
        self.position += 1
        return self.until("}")

    def option(self, opener: str = "[", closer: str = "]") -> str | None:
        """What is in the brackets that come next, if any do."""
        return self.until(closer, opener) if self.accept(opener) else None

    def until(self, closer: str, opener: str = "{") -> str:
        """The text before the next `closer` outside braces and `opener`s, which is taken too."""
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
        """Gives the others back, so that one missing brace does not cost a whole document."""
        first, gap, rest = unclosed.partition("\n\n")
        self._recoveries += 1
        if rest and self._recoveries <= _MOST_RECOVERIES:
            self.push(gap + rest, self.depth)
        return first

    def _count_lines(self) -> None:
        self._line += self.text.count("\n", self._counted, self.position)
        self._counted = self.position


def joined(parts: Iterable[str]) -> str:
    """Pieces of TeX as one, with a space wherever a letter would run into a command's name."""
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
