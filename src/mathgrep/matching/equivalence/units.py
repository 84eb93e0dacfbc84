"""Reads a formula such as `18 km/h` as a quantity, in the base units of the SI."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache

from mathgrep.formula import Kind, Node
from mathgrep.matching.equivalence.expressions import (
    ONE,
    Expression,
    UnclearError,
    number,
    variables,
)
from mathgrep.matching.equivalence.spelling import base_of, factors_of, touch

_PREFIXES = dict(zip("TGMkhdcmμnp", (12, 9, 6, 3, 2, -1, -2, -3, -6, -9, -12), strict=True))
_UNITS: dict[str, tuple[str, str, dict[str, int]]] = {
    # The symbol: the prefixes that are usual with it, its size, and its powers of other units.
    "m": ("kdcmμnp", "1", {}),
    "g": ("kmμn", "1", {}),
    "s": ("mμnp", "1", {}),
    "A": ("kmμn", "1", {}),
    "K": ("m", "1", {}),
    "mol": ("kmμn", "1", {}),
    "b": ("kMG", "1", {}),
    "B": ("kMGT", "8", {"b": 1}),
    "t": ("", "1000", {"kg": 1}),
    "min": ("", "60", {"s": 1}),
    "h": ("", "3600", {"s": 1}),
    "hr": ("", "1", {"h": 1}),
    "d": ("", "24", {"h": 1}),
    "Hz": ("kMGT", "1", {"s": -1}),
    "L": ("hdcmμ", "1", {"dm": 3}),
    "l": ("hdcmμ", "1", {"L": 1}),
    "cc": ("", "1", {"cm": 3}),
    "ha": ("", "10000", {"m": 2}),
    "N": ("kMm", "1", {"kg": 1, "m": 1, "s": -2}),
    "Pa": ("hkMG", "1", {"N": 1, "m": -2}),
    "bar": ("m", "100", {"kPa": 1}),
    "atm": ("", "101325", {"Pa": 1}),
    "J": ("kMGm", "1", {"N": 1, "m": 1}),
    "cal": ("k", "4.184", {"J": 1}),
    "eV": ("kMGT", "1.602176634e-19", {"J": 1}),
    "W": ("kMGTm", "1", {"J": 1, "s": -1}),
    "C": ("mμn", "1", {"A": 1, "s": 1}),
    "V": ("kMmμ", "1", {"W": 1, "A": -1}),
    "Ω": ("kMm", "1", {"V": 1, "A": -1}),
    "F": ("mμnp", "1", {"C": 1, "V": -1}),
    "H": ("mμ", "1", {"Ω": 1, "s": 1}),
    "T": ("mμ", "1", {"V": 1, "s": 1, "m": -2}),
    "in": ("", "2.54", {"cm": 1}),
    "ft": ("", "12", {"in": 1}),
    "yd": ("", "3", {"ft": 1}),
    "mi": ("", "5280", {"ft": 1}),
    "mph": ("", "1", {"mi": 1, "h": -1}),
    "lb": ("", "453.59237", {"g": 1}),
    "oz": ("", "1/16", {"lb": 1}),
    "gal": ("", "231", {"in": 3}),
    "qt": ("", "1/4", {"gal": 1}),
    "rad": ("m", "1", {"m": 0}),
}
_SYMBOLS = {
    prefix + symbol: (symbol, _PREFIXES.get(prefix, 0))
    for symbol, (prefixes, _, _) in _UNITS.items()
    for prefix in ("", *prefixes)
}
_LONGEST = max(map(len, _SYMBOLS))
_TEMPERATURES = {"C": ("273.15", "1"), "F": ("459.67", "5/9")}
"""For each scale of degrees, how far its zero is above absolute zero, and its step in kelvins."""
_OPERATIONS = {"+": "+", "−": "−", "×": "·", "/": "/", "()": "·"}

Read = Callable[[Node], Expression]


def _exactly(value: Fraction) -> Expression:
    return "/", number(value.numerator), number(value.denominator)


@cache
def _unit(symbol: str) -> Expression:
    name, order = _SYMBOLS[symbol]
    _, size, powers = _UNITS[name]
    factors: list[Expression] = [
        ("^", _unit(other), number(power)) for other, power in powers.items()
    ]
    scale = _exactly(Fraction(size) * Fraction(10) ** order)
    return "·", scale, *(factors or [("variable", name)])


def _units(word: str) -> list[Expression]:
    """Splits a run of letters, such as kWh, into units. The longest symbol comes first."""
    found = []
    while word:
        symbol = next((word[:n] for n in range(_LONGEST, 0, -1) if word[:n] in _SYMBOLS), None)
        if symbol is None:
            raise UnclearError
        found.append(_unit(symbol))
        word = word.removeprefix(symbol)
    return found


def _product(nodes: Sequence[Node], read: Read) -> Expression:
    factors, word = [], ""
    for node, following in zip(nodes, [*nodes[1:], None], strict=True):
        letter = node.children[0] if node.label == "^" else node
        if letter.kind is not Kind.VARIABLE:
            factors.append(_measure(node, read))
            continue
        word += letter.label
        goes_on = following and base_of(following).kind is Kind.VARIABLE and touch(node, following)
        if letter is not node or not goes_on:
            *others, last = _units(word)
            power = ONE if letter is node else _constant(node.children[1], read)
            factors += *others, ("^", last, power)
            word = ""
    return "·", *factors


def _constant(node: Node, read: Read) -> Expression:
    expression = read(node)
    if variables(expression):
        raise UnclearError
    return expression


def _measure(node: Node, read: Read) -> Expression:
    letter = node.children[0] if node.label == "^" else node
    if node.label == "·" or letter.kind is Kind.VARIABLE:
        return _product(factors_of(node), read)
    if (
        node.label in _OPERATIONS
        and node.children
        and (node.label != "/" or len(node.children) == 2)
    ):
        return _OPERATIONS[node.label], *[_measure(child, read) for child in node.children]
    return _constant(node, read)


def _begins_with_number(node: Node) -> bool:
    if node.label == "+":
        return all(map(_begins_with_number, node.children))
    return _begins_with_number(node.children[0]) if node.children else node.kind is Kind.NUMBER


def quantity(node: Node, read: Read) -> Expression | None:
    """The node as numbers with units, or None if it cannot be that. `read` reads the numbers."""
    if not _begins_with_number(node):
        return None
    negative = node.label == "−"
    try:
        match factors_of(node.children[0] if negative else node):
            case [
                Node(label="^", children=[size, Node(label="∘")]),
                Node(label="C" | "F") as scale,
            ]:
                zero, step = (_exactly(Fraction(text)) for text in _TEMPERATURES[scale.label])
                degrees = ("−", read(size)) if negative else read(size)
                return "·", ("+", degrees, zero), step, _unit("K")
        expression = _measure(node, read)
        return expression if variables(expression) else None
    except UnclearError:
        return None
