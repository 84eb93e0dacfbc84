"""Converts calculator notation to LaTeX: `x^10`, `e^(-x)`, `a*b`, `sqrt(x+1)`, `pi`, `<=`."""

import re

from msgspec.structs import replace

from mathgrep.formula.layout import Row
from mathgrep.formula.limits import MAX_NESTING, UnreadableError
from mathgrep.formula.notation import symbols
from mathgrep.formula.notation.calculator import BRACKETING, NAMES, SIGNS, TEMPLATE_NAMES, TEMPLATES
from mathgrep.formula.parsing.preprocessing import preprocess
from mathgrep.runtime.regexes import regex

_FRACTION = r"(?<=[0-9] )(?![0-9]{3}/)[0-9]+/[0-9]+(?![.]?[0-9]|\^)"
"""Matches the fraction in `1 1/2`. Three digits are more likely thousands, as in `25 000/2`."""
_LOGARITHM = r"log(?:2|10)(?=\(| [0-9])|[a-zA-Z](?=log(?:2|10)(?:\(| [0-9]))"
_TOKEN = regex(
    rf"{_FRACTION}|{_LOGARITHM}|\?[a-zA-Z]|[0-9]+(?:\.[0-9]+)?|[a-zA-Z]+"
    rf"|(?<=[0-9]) (?!{_FRACTION})(?= *+[0-9])|(?<=[_^])[+-]"
    rf"|(?! )(?:{'|'.join(map(re.escape, SIGNS))})|\S"
)
_HALF_LATEX = regex(
    rf"(?P<function>{symbols.ANY_ELEMENTARY})\{{(?P<argument>[^{{}}]*+)\}}"
    r"|sqrt(?=[{\[])|_\{[a-zA-Z]++\}|\?[a-zA-Z]|[a-zA-Z]++|->|=>"
    r"|(?<![_^])(?:\+/?-|-/?\+)(?![+}-])"
)
"""Matches what may lack a backslash. A whole subscript, as in `V_{int}`, is left as it is."""
_NO_SCRIPT = frozenset(")]|,=")
_PLUS_OR_MINUS = frozenset("+-−")
_CALLABLE = symbols.FUNCTIONS | symbols.LIMITS | {"log2", "log10"}


def is_known_name(word: str) -> bool:
    """Whether plain notation knows this word as a function or a symbol."""
    return word in NAMES or word in BRACKETING


def plain_to_latex(text: str) -> str:
    """The LaTeX for a formula in a calculator's notation."""
    tokens = [SIGNS.get(token, token) for token in _TOKEN.findall(preprocess(text))][::-1]
    parts = []
    while tokens:
        parts.append(_item(tokens, 0))
    return "".join(parts)


def lacks_closing_bracket(text: str) -> bool:
    """Whether the bracket of a root or a script is left open, which its LaTeX does not show."""
    return plain_to_latex(text + ")") == plain_to_latex(text)


def with_closed_calls(row: Row) -> Row:
    """Notes that each bracket after a function holds its whole argument, as on a calculator."""
    return tuple(
        replace(box, rows=tuple(map(with_closed_calls, box.rows)), closes_call=box.text == "()")
        if box.rows
        else box
        for box in row
    )


def typed_to_latex(text: str) -> str:
    """Completes half-typed LaTeX, such as `sum_{n=1}^{oo}` without backslashes, or `\\sqrt(x)`."""
    if "\\" in text:
        return text.replace(r"\sqrt(", "√(")
    return _HALF_LATEX.sub(_with_backslash, text)


def _with_backslash(found: re.Match[str]) -> str:
    if found["function"]:
        return f"{NAMES[found['function']]}({typed_to_latex(found['argument'])})"
    if found.string.startswith(("sqrt{", "sqrt["), found.start()):
        return r"\sqrt"
    return NAMES.get(found[0]) or SIGNS.get(found[0], found[0])


def _item(tokens: list[str], depth: int) -> str:
    """Takes one sign, name or script from the end of `tokens`."""
    if depth > MAX_NESTING:
        raise UnreadableError
    token = tokens.pop()
    if token in ("^", "_"):
        return f"{token}{{{_script(tokens, token, depth + 1)}}}"
    if token in BRACKETING and tokens[-1:] == ["("]:
        tokens.pop()
        return _inside(tokens, depth + 1)[0].join(BRACKETING[token])
    if token in TEMPLATE_NAMES and tokens[-1:] == ["("]:
        tokens.pop()
        return _template(token, tokens, depth + 1)
    if token == "(":
        return token + "".join(_inside(tokens, depth + 1))
    if token[0].isdigit() and "/" in token:
        return r"\frac{{{}}}{{{}}}".format(*token.split("/"))
    return NAMES.get(token, token)


def _inside(tokens: list[str], depth: int) -> tuple[str, str]:
    """Takes the contents of a round bracket, and then its closing bracket if there is one."""
    arguments, closer = _arguments(tokens, depth)
    return ",".join(arguments), closer


def _arguments(tokens: list[str], depth: int) -> tuple[list[str], str]:
    """Does what `_inside` does, but splits the contents at each comma outside other brackets."""
    arguments: list[list[str]] = [[]]
    open_brackets = 0
    while tokens and tokens[-1] != ")":
        item = _item(tokens, depth)
        open_brackets += (item == "[") - (item == "]")
        if item == "," and not open_brackets:
            arguments.append([])
        else:
            arguments[-1].append(item)
    return list(map("".join, arguments)), tokens.pop() if tokens else ""


def _template(name: str, tokens: list[str], depth: int) -> str:
    """Takes the arguments of a name such as `frac`. With too many or too few, it is a function."""
    arguments, closer = _arguments(tokens, depth)
    if layout := TEMPLATES.get((name, len(arguments))):
        return layout.format(*arguments)
    return f"{name}({','.join(arguments)}{closer}"


def _script(tokens: list[str], place: str, depth: int) -> str:
    """Takes a script: a signed number, name, call or bracket, and any power of that."""
    if tokens[-1:] == [SIGNS["*"]]:
        tokens[-1] = "*"  # A^* has a star, not a product.
    script = tokens.pop() if tokens and tokens[-1] in _PLUS_OR_MINUS else ""
    if not tokens or tokens[-1] in _NO_SCRIPT:
        return script
    if script and tokens[-1] in _PLUS_OR_MINUS and tokens[1:] and tokens[-2] not in _NO_SCRIPT:
        return script  # The second sign of `f^+-f^-` subtracts, but that of `W^+-` is a charge.
    if tokens[-1] == "(":
        tokens.pop()
        inside, _ = _inside(tokens, depth)
        powered = place == "^" and tokens[-1:] == ["^"]
        script += f"({inside})" if script or powered else inside
    else:
        called = tokens[-1] in _CALLABLE and tokens[-2:-1] == ["("]
        script += _item(tokens, depth) + (_item(tokens, depth) if called else "")
    if place == "^" and tokens[-1:] == ["^"]:
        script += _item(tokens, depth)
    return script
