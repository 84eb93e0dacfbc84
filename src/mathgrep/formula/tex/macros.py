"""Keeps the macros that are defined so far, and expands them within limits."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from mathgrep.formula.tex.definitions import DEFINERS, EXPANDING_DEFINERS, Macro, Table, is_useful
from mathgrep.formula.tex.primitives import IN_FORMULAS, LOOKUPS_IN_FORMULAS, Lookup, Primitive
from mathgrep.formula.tex.source import COMMAND, Mark, Source, joined
from mathgrep.runtime.regexes import regex

MAX_DEPTH = 256
"""How deeply expansions may nest. A macro that goes deeper is assumed to be recursive."""
ALLOWANCE = 1_000_000
"""The budget of characters that a text's macros may produce, however short the text is."""
GROWTH = 32
"""The extra budget for each character of the text. Each use of a macro also costs this much."""

_COMMENT = regex(r"(\\.)|%.*+(\n)?")
_ENVIRONMENT = regex(r"\s*+\{([^{}\\]*+)\}")
_AWAITS_ARGUMENT = regex(
    r"\\(?:(?:[dtc]?frac|[dt]?binom)\s*+(?:\w|\\[a-zA-Z]++|\{(?:[^{}]|\{[^{}]*+\})*+\})?"
    r"|sqrt|(?:wide)?(?:hat|tilde)|bar|vec|d?dot|check|(?:over|under)line|boldsymbol|bm"
    r"|math(?:bf|rm|it|sf|bb|cal|scr|frak))\s*+\Z"
)
_STORED = regex(r"\\[gex]?def\s*+\\[a-zA-Z@]++\s*+\{#([1-9])\}")
_RUNNING_TEXT = regex(r"\$|\\[\[(]|\\begin\{(?!\w*matrix)|(?:(?<![\\\w])[^\W\d_]{2,}+\s){4}")
_LOOK_BACK = 80
_SPACES = regex(" *+")
_BUILT_IN = frozenset((*DEFINERS, *IN_FORMULAS, *LOOKUPS_IN_FORMULAS))


class RunawayError(Exception):
    """Macros recurse without end, or produce more text than their budget allows."""


class _Call(NamedTuple):
    depth: int
    pieces: list[str]
    mark: Mark


class Macros:
    def __init__(self, known: Table | None = None) -> None:
        self.known: dict[str, Macro] = dict(known or {})
        self.history: list[tuple[str, Macro | None]] = []
        """The name in each definition so far, in order, with the meaning that it replaced."""
        self.used: dict[tuple[str, Macro], None] = {}
        """Each macro that a formula has used, with its name."""
        self.is_outside = False
        """Whether definitions now come from a file outside the folder that the user gave."""
        self._calls: dict[str, list[_Call]] = {}
        self._expansions: dict[str, str] = {}
        """The formulas that have been expanded since a macro last changed."""
        self._allowance = ALLOWANCE
        self._has_whole_text = False

    def allow_for(self, text: str) -> None:
        """Adds the budget for a whole file.

        The file's formulas then add nothing more, since macros may have produced them.
        """
        self._has_whole_text = True
        self._allowance += GROWTH * len(text)

    def learn(self, text: str) -> None:
        """Records the definitions in a piece of TeX."""
        source = Source(_without_comments(text))
        while command := source.scan(COMMAND):
            self.define(command, source)

    def define(self, command: str, source: Source) -> bool:
        """Reads the definition that this command begins, if it begins one."""
        if command not in DEFINERS:
            return False
        defined = DEFINERS[command](source, self.known)
        self._expansions = {}
        for name, macro in defined.items():
            if command in EXPANDING_DEFINERS:
                macro = macro._replace(body=self._frozen(macro.body))
            if is_useful(name, macro):
                self.history.append((name, self.known.get(name)))
                self.known[name] = macro._replace(is_outside=self.is_outside)
        return True

    def undo(self, start: int, keep_new: bool) -> None:
        """Undoes all but the first `start` definitions."""
        self._expansions = {}
        while len(self.history) > start:
            name, earlier = self.history.pop()
            if earlier:
                self.known[name] = earlier
            elif not keep_new:
                self.known.pop(name, None)

    def _frozen(self, body: str) -> str:
        """Expands the macros without parameters in the body of an `\\edef`."""
        source, output = Source(body), list[str]()
        try:
            while command := source.scan(COMMAND, output):
                macro = self.known.get(command)
                if command in (r"\noexpand", r"\unexpanded"):
                    output.append(source.argument() if source.peek() != "}" else "")
                elif macro and not macro.parameters and not macro.final:
                    source.take(_SPACES)
                    self.use_in_text(command, macro, source)
                else:
                    output.append(command)
        except RunawayError:
            return body
        return joined(output)

    def name_at(self, command: str, source: Source) -> str:
        """Returns the command just read, with the environment's name after `\\begin` or `\\end`."""
        if command in (r"\begin", r"\end") and (name := source.take(_ENVIRONMENT)):
            return f"{command}{{{name[1].strip()}}}"
        return command

    def use(self, name: str, macro: Macro, source: Source) -> None:
        """Reads a macro's arguments, and pushes its expansion onto the source."""
        depth = self._depth(name, source)
        self.insert(macro.pieces(source), source, depth + 1)

    def use_in_text(self, name: str, macro: Macro, source: Source) -> None:
        """Uses a macro, unless its own expansion has led back to it with nothing else read.

        TeX would loop there. So the macro only mentions itself, as `\\small` does when it tells
        LaTeX the name of the size, or the call is in a branch that TeX does not take.
        """
        depth = self._depth(name, source)
        arguments = macro.arguments(source)
        pieces = _stored_text(macro, arguments) or macro.filled(arguments)
        calls = self._calls[name] = [
            call for call in self._calls.get(name, ()) if call.depth < depth
        ]
        if not any(call.pieces == pieces and source.stands_at(call.mark) for call in calls):
            calls.append(_Call(depth, pieces, source.mark()))
            self.insert(pieces, source, depth + 1)

    def _depth(self, name: str, source: Source) -> int:
        if source.depth >= MAX_DEPTH:
            self.known.pop(name, None)  # Forget the macro, so that it fails only once.
            self._expansions = {}
            raise RunawayError
        return source.depth

    def choose(self, primitive: Primitive, source: Source) -> None:
        """Runs a primitive, and pushes the text that it returns onto the source."""
        depth = source.depth
        self.insert([primitive(source)], source, depth)

    def look_up(self, lookup: Lookup, source: Source) -> None:
        self.choose(lambda source: lookup(source, self.known), source)

    def insert(self, pieces: Sequence[str], source: Source, depth: int) -> None:
        """Pushes these pieces onto the source, and charges their length to the budget."""
        self._spend(pieces)
        source.push(joined(pieces), depth)

    def expand(self, latex: str) -> str:
        """Returns the formula with its definitions removed and its macros expanded."""
        expansions = self._expansions  # A definition within the formula replaces this table.
        if (expanded := expansions.get(latex)) is None:
            expanded = latex if self.leave_alone(latex) else self.write_out(latex, {})
            if self._has_whole_text:
                expansions[latex] = expanded
        elif len(expanded) > len(latex):
            self._spend([expanded])
        return expanded

    def leave_alone(self, latex: str) -> bool:
        """Whether a formula has nothing to expand."""
        if self._expansions.get(latex) == latex:
            return True
        commands = COMMAND.findall(latex)
        is_plain = (
            self.known.keys().isdisjoint(commands)
            and _BUILT_IN.isdisjoint(commands)
            and not (r"\begin" in commands and self._has_own_environment(latex))
        )
        if is_plain and self._has_whole_text:
            self._expansions[latex] = latex
        return is_plain

    def write_out(self, latex: str, primitives: Mapping[str, Primitive]) -> str:
        """Expands a formula as `expand` does, and also runs these extra primitives."""
        if not self._has_whole_text:
            self._allowance += GROWTH * len(latex)
        source = Source(_without_comments(latex))
        output: list[str] = []
        while command := source.scan(COMMAND, output):
            name = self.name_at(command, source)
            if macro := self.known.get(name):
                self._write(name, macro, source, output)
            elif primitive := IN_FORMULAS.get(name) or primitives.get(name):
                self.choose(primitive, source)
            elif lookup := LOOKUPS_IN_FORMULAS.get(name):
                self.look_up(lookup, source)
            elif not self.define(name, source):
                output.append(name)
        return joined(output).strip()

    def _write(self, name: str, macro: Macro, source: Source, output: list[str]) -> None:
        self.used[name, macro] = None
        if macro.final and macro.body not in _BUILT_IN:
            self._spend([macro.body])
            output.append(macro.body)
        elif not macro.parameters and _awaits_argument(output):
            # In `\bar\x` the argument is the whole macro, not just the first token of its body.
            self.use(name, Macro(f"{{{macro.body}}}"), source)
        else:
            self.use(name, macro, source)

    def _spend(self, pieces: Sequence[str]) -> None:
        cost = GROWTH + sum(map(len, pieces))
        if cost > self._allowance:
            self._allowance = 0
            raise RunawayError
        self._allowance -= cost

    def _has_own_environment(self, latex: str) -> bool:
        return any(rf"\begin{{{name}}}" in self.known for name in _ENVIRONMENT.findall(latex))


def _stored_text(macro: Macro, arguments: list[str]) -> list[str]:
    """Returns the arguments that are running text, if the macro only stores one of them away.

    Such text is read where it stands, since the command that prints it may never be seen.
    """
    numbers = map(int, _STORED.findall(macro.body)) if arguments else ()
    stored = [arguments[number - 1] for number in numbers if number <= len(arguments)]
    if not any(map(_RUNNING_TEXT.search, stored)):
        return []
    return [f"{{{text}}} " for text in arguments if text in stored or _RUNNING_TEXT.search(text)]


def _awaits_argument(output: list[str]) -> bool:
    recent = "".join([piece[-_LOOK_BACK:] for piece in output[-_LOOK_BACK // 4 :]])
    return _AWAITS_ARGUMENT.search(recent[-_LOOK_BACK:]) is not None


def _without_comments(text: str) -> str:
    """Removes comments. A `%` with no newline after it stays: a lone formula means it as a sign."""
    if "%" not in text:
        return text
    return _COMMENT.sub(lambda match: " " if match[2] else match[0], text)
