"""The ways in which a macro takes its arguments, and the notations that declare them."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from mathgrep.formula.tex.source import Source

Parameter = Callable[[Source], str | None]
"""A parameter reads one argument. It returns None for skipped text that has no `#n`."""

NO_VALUE = "-NoValue-"
TRUE, FALSE = r"\BooleanTrue", r"\BooleanFalse"
_MAX_PARAMETERS = 9
_MAX_DELIMITER_LENGTH = 100


def counted(count: str | None, default: str | None) -> tuple[Parameter, ...]:
    """Builds the `count` parameters of `\\newcommand`, of which the first may have a default."""
    count = (count or "").strip()
    parameters: list[Parameter] = [Source.argument] * int(count if _is_digit(count) else 0)
    if parameters and default is not None:
        parameters[0] = partial(_optional, "[", "]", default)
    return tuple(parameters)


def delimited(text: str) -> tuple[Parameter, ...]:
    """Builds the parameters of `\\def`: `#1` to `#9`, with the text that must surround them."""
    prefix, *closers = (part.strip()[:_MAX_DELIMITER_LENGTH] for part in re.split("#[1-9]", text))
    parameters: list[Parameter] = [partial(_literal, prefix)] if prefix else []
    for closer in closers[:_MAX_PARAMETERS]:
        parameters.append(partial(_up_to, closer) if closer else Source.argument)
    return tuple(parameters)


def specified(letters: str) -> tuple[Parameter, ...]:
    """Builds the parameters of `\\NewDocumentCommand` from an xparse spec such as `s O{1} m`."""
    return tuple(_specified(Source(letters)))[:_MAX_PARAMETERS]


def star_and_size(source: Source) -> None:
    """Skips the star and the size that a paired delimiter may take before its arguments."""
    source.accept("*")
    source.option()


def _specified(letters: Source) -> Iterator[Parameter]:
    while letter := letters.token():
        match letter:
            case "m":
                yield Source.argument
            case "s" | "t":
                yield partial(_flag, "*" if letter == "s" else letters.argument())
            case "o" | "O" | "g" | "G" | "d" | "D" | "r" | "R":
                brackets = {"o": "[]", "g": "{}"}.get(letter.lower())
                opener = brackets[0] if brackets else letters.token()
                closer = brackets[1] if brackets else letters.token()
                default = letters.argument() if letter.isupper() else NO_VALUE
                yield partial(_optional, opener or "[", closer or "]", default)
            case "e" | "E":
                marks = letters.argument().replace(" ", "")
                defaults = Source(letters.argument() if letter == "E" else "")
                for mark in marks:
                    yield partial(_marked, mark, defaults.argument() or NO_VALUE)
            case "u":
                yield partial(_up_to, letters.argument() or "}")
            case "v":
                yield _verbatim
            case ">" | "=":
                letters.argument()


def _is_digit(text: str) -> bool:
    return len(text) == 1 and "0" <= text <= "9"


def _optional(opener: str, closer: str, default: str, source: Source) -> str:
    given = source.option(opener, closer)
    return default if given is None else given


def _flag(token: str, source: Source) -> str:
    return TRUE if source.accept(token) else FALSE


def _marked(mark: str, default: str, source: Source) -> str:
    return source.argument() if source.accept(mark) else default


def _up_to(closer: str, source: Source) -> str:
    return source.until(closer)


def _verbatim(source: Source) -> str:
    return source.argument() if source.peek() == "{" else source.until(source.token() or "}")


def _literal(text: str, source: Source) -> None:
    expected = Source(text)
    while (token := expected.token()) and source.accept(token):
        pass


KINDS: dict[str, Callable[..., str | None]] = {
    "argument": Source.argument,
    "optional": _optional,
    "flag": _flag,
    "marked": _marked,
    "until": _up_to,
    "verbatim": _verbatim,
    "literal": _literal,
    "size": star_and_size,
}
"""Every kind of parameter, under the name by which an index stores it."""
_KIND_NAMES = {function: name for name, function in KINDS.items()}


def spelt(parameter: Parameter) -> tuple[str, ...]:
    """The name of a parameter's kind, and the settings that the kind's function takes first."""
    if isinstance(parameter, partial):
        return _KIND_NAMES[parameter.func], *parameter.args
    return (_KIND_NAMES[parameter],)
