"""Writes single signs, letters and words as LaTeX that needs no more than the AMS packages."""

import re
from collections.abc import Iterable
from functools import cache
from itertools import groupby

from mathgrep.formula.notation import ams, commands, symbols
from mathgrep.formula.notation.fonts import FONTS, split_font
from mathgrep.formula.parsing.converter import command_markup
from mathgrep.formula.parsing.mathml import text_of
from mathgrep.formula.parsing.tokens import NEGATION, tokens, without_negation

_ESCAPES = {sign: "\\" + sign for sign in "{}%#&$_"}
_ESCAPES |= {"−": "-", "∗": "*", "‖": r"\|", "≔": ":=", "≕": "=:", "^": r"\text{\^{}}"}
_ENDS_IN_COMMAND = re.compile(r"\\[a-zA-Z]+\Z")


def joined(parts: list[str]) -> str:
    """Joins pieces of LaTeX, with a space wherever a letter would run into a command."""
    return "".join(
        part + " " if following[:1].isalpha() and _ENDS_IN_COMMAND.search(part[-30:]) else part
        for part, following in zip(parts, [*parts[1:], ""], strict=False)
    )


def sign(text: str) -> str:
    """The LaTeX of one sign. One that LaTeX cannot draw stays as it is."""
    if text in _ESCAPES:
        return _ESCAPES[text]
    if text.isascii():
        return text
    if text in _usual_commands():
        return _usual_commands()[text]
    if split_font(text[0])[1]:
        return styled(text[0])
    if command := ams.SUBSTITUTES.get(text) or _rare_commands().get(text):
        return command
    if text != without_negation(text) and NEGATION not in without_negation(text):
        return joined([r"\not", sign(without_negation(text))])
    return rf"\text{{{text}}}" if text.isalpha() or text in "€¢" else text


def styled(letters: str) -> str:
    """The LaTeX of letters that are all in one font."""
    plain, variant = "".join(split_font(one)[0] for one in letters), split_font(letters[0])[1]
    template = r"\boldsymbol{#}" if variant == "bold" and not plain.isascii() else FONTS[variant][1]
    return template.replace("#", joined([sign(one) for one in plain]))


def words(text: str) -> str:
    """The LaTeX of a text. Its Greek letters, as in μm, exist only in math mode."""
    runs = groupby(text, lambda letter: not letter.isascii() and letter in _usual_commands())
    return "".join(
        "".join(map(sign, run)) if is_math else rf"\text{{{''.join(run)}}}" for is_math, run in runs
    ).replace(r"\text{ }", "\\ ")


@cache
def _usual_commands() -> dict[str, str]:
    return _commands(symbols.GREEK | commands.SIGN_NAMES)


@cache
def _rare_commands() -> dict[str, str]:
    return _commands(ams.OTHER_SIGN_NAMES)


def _commands(names: Iterable[str]) -> dict[str, str]:
    """Maps each sign to its command, by asking math-core what sign each command gives."""
    found = {name: tokens(text_of(command_markup(f"\\{name}") or "")) for name in sorted(names)}
    return {boxes[0].text: f"\\{name}" for name, boxes in found.items() if len(boxes) == 1}
