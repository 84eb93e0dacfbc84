"""Follows the conditionals outside formulas.

The text of every branch is read, since a source often serves several editions. But only the
branch that TeX takes leaves its definitions behind.
"""

from dataclasses import dataclass

from mathgrep.formula.tex import Macros, Source
from mathgrep.formula.tex.conditions import CLOSED_BY_FI, WITH_TWO_BRANCHES, Verdict, switch
from mathgrep.formula.tex.primitives import CONDITIONAL, skip_branch

_MAX_OPEN = 64
_NEVER = (r"\iffalse", r"\ifmmode")
_ON_ARGUMENTS = (r"\if", r"\ifx", r"\ifnum", r"\ifthenelse", r"\ifstrequal")
"""The tests by which a macro examines its arguments or ends its recursion."""


@dataclass
class _Branch:
    verdict: Verdict | None
    start: int
    """How many definitions came before the branch."""
    is_exclusive: bool
    """Whether the branch after `\\else` is to be left unread."""


class Branches:
    def __init__(self, macros: Macros) -> None:
        self._macros = macros
        self._open: list[_Branch] = []

    @property
    def are_taken(self) -> bool:
        """Whether TeX is known or likely to read the current text."""
        return all(branch.verdict and branch.verdict.holds for branch in self._open)

    @property
    def are_ruled_out(self) -> bool:
        return any(branch.verdict == Verdict(False) for branch in self._open)

    def run(self, command: str, source: Source) -> bool:
        """Runs the command if it is a part of a conditional."""
        known = self._macros.known
        if command == r"\fi":
            self._leave()
        elif command == r"\else":
            self._otherwise(source)
        elif command in known:
            if not (state := switch(command, known)):
                return False
            self._enter(state)
        elif command in WITH_TWO_BRANCHES:
            self._choose(command, source)
        elif command in _NEVER:
            self._skip(source)
        elif command in CLOSED_BY_FI:
            self._test(command, source)
        elif CONDITIONAL.fullmatch(command) and not source.text.startswith("{", source.position):
            self._enter(Verdict(True) if command == r"\iftrue" else None)
        else:
            return False
        return True

    def take(self, verdict: Verdict | None, then: str, otherwise: str, source: Source) -> None:
        """Reads two branches that were given as arguments."""
        self._macros.insert([then, r"\else ", otherwise, r"\fi "], source, source.depth)
        self._enter(verdict)

    def _choose(self, command: str, source: Source) -> None:
        depth = source.depth
        verdict = WITH_TWO_BRANCHES[command](source, self._macros.known)
        then, otherwise = source.argument(), source.argument()
        if depth and command in _ON_ARGUMENTS:
            self._macros.insert([then if verdict and verdict.holds else otherwise], source, depth)
        else:
            self.take(verdict, then, otherwise, source)

    def _test(self, command: str, source: Source) -> None:
        in_macro = source.depth and command in _ON_ARGUMENTS
        verdict = CLOSED_BY_FI[command](source, self._macros.known)
        if in_macro and verdict == Verdict(False):
            self._skip(source)
        else:
            self._enter(verdict, is_exclusive=bool(in_macro and verdict == Verdict(True)))

    def _skip(self, source: Source) -> None:
        if skip_branch(source) == r"\else":
            self._enter(Verdict(True))

    def _otherwise(self, source: Source) -> None:
        if branch := self._leave():
            if branch.is_exclusive:
                skip_branch(source)
            else:
                self._enter(branch.verdict and branch.verdict.negated())

    def _enter(self, verdict: Verdict | None, is_exclusive: bool = False) -> None:
        self._open.append(_Branch(verdict, len(self._macros.history), is_exclusive))
        del self._open[:-_MAX_OPEN]

    def _leave(self) -> _Branch | None:
        if not self._open:
            return None
        branch = self._open.pop()
        if branch.verdict and not branch.verdict.holds:
            # Where the verdict is only likely, the branch may still add macros that were lacking.
            self._macros.undo(branch.start, keep_new=not branch.verdict.is_sure)
        return branch
