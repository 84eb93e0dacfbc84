"""Rewrites the numbers and units of the siunitx package as plain LaTeX."""

import re
from functools import partial

from mathgrep.formula.notation.tables import pairs
from mathgrep.formula.tex import COMMAND, Source
from mathgrep.formula.tex.primitives import Primitive
from mathgrep.runtime.regexes import regex

_PREFIXES = pairs(
    """yocto y zepto z atto a femto f pico p nano n micro μ milli m centi c deci d deca da deka da
    hecto h kilo k mega M giga G tera T peta P exa E zetta Z yotta Y"""
)
_UNITS = pairs(
    """metre m meter m second s gram g kilogram kg ampere A kelvin K mole mol candela cd
    becquerel Bq coulomb C farad F gray Gy hertz Hz henry H joule J katal kat lumen lm lux lx
    newton N ohm Ω pascal Pa radian rad siemens S sievert Sv steradian sr tesla T volt V watt W
    weber Wb degreeCelsius °C celsius °C degree ° arcminute ′ arcsecond ″ minute min hour h day d
    litre L liter L tonne t hectare ha electronvolt eV dalton Da astronomicalunit au bel B
    decibel dB neper Np angstrom Å barn b byte B percent % um μm us μs"""
)
_POWERS_BEFORE = {"square": "2", "cubic": "3"}
_POWERS_AFTER = {"squared": "2", "cubed": "3"}

_EXPONENT = regex(r"(?:(?<=[\d.)])|^)\s*+[eEdD]([+-]?\d++)")
_WORD = regex(rf"{COMMAND.pattern}|([a-zA-Z]++)|((?<!\d)\.|~)")


def _number(text: str) -> str:
    text = re.sub(r"(?<=\d),(?=\d)", ".", text.strip()).replace("+-", r"\pm ")
    return _EXPONENT.sub(lambda e: r"\times" * bool(e.start()) + f"10^{{{e[1].lstrip('+')}}}", text)


def _unit(text: str) -> str:
    """Rewrites a unit that is given in commands, like `\\metre\\per\\second`, or as text: `m/s`."""
    if not re.fullmatch(r"(?:\s|\\[a-zA-Z]++(?:\{[^{}]*+\})?)*+", text):
        return _WORD.sub(_upright, text)
    source = Source(text)
    factors: list[list[str]] = []  # Each factor is a symbol, its exponent's sign and its exponent.
    prefix = sign = power = ""
    while name := source.token()[1:]:
        if name in _PREFIXES:
            prefix = _PREFIXES[name]
        elif name == "per":
            sign = "-"
        elif name in _POWERS_BEFORE or name == "raiseto":
            power = _POWERS_BEFORE.get(name) or source.argument()
        elif factors and (name in _POWERS_AFTER or name == "tothe"):
            factors[-1][2] = _POWERS_AFTER.get(name) or source.argument()
        else:
            # An abbreviation, such as \km, is named by its symbol.
            symbol = source.argument() if source.peek() == "{" else _UNITS.get(name, name)
            factors.append([prefix + symbol, sign, power])
            prefix = sign = power = ""
    return r"\,".join(_factor(*factor) for factor in factors)


def _upright(match: re.Match[str]) -> str:
    name = match[0][1:]
    symbol = match[1] or (match[0][0] == "\\" and (_UNITS.get(name) or _PREFIXES.get(name)))
    return _factor(symbol, "", "") if symbol else r"\," if match[2] else match[0]


def _factor(symbol: str, sign: str, power: str) -> str:
    base = rf"\mathrm{{{symbol}}}".replace("%", r"\%")
    return f"{base}^{{{sign}{power or 1}}}" if sign or power else base


def _quantity(numbers: int, has_unit: bool, source: Source) -> str:
    source.option()
    text = r"\text{ to }".join(_number(source.argument()) for _ in range(numbers))
    if has_unit:
        text = (source.option() or "") + text + r"\," * bool(numbers) + _unit(source.argument())
    return f"{{{text}}}"


def _angle(source: Source) -> str:
    source.option()
    parts = zip(source.argument().split(";"), (r"^\circ ", "'", "''"), strict=False)
    return "".join(_number(part) + mark for part, mark in parts if part.strip())


def _quantity_or_brackets(source: Source) -> str:
    """Reads `\\qty` as siunitx's quantity if two groups follow, else as physics's brackets."""
    option = source.option()
    if source.peek() != "{":
        return "" if option is None else f"[{option}]"
    first = source.argument()
    if source.peek() != "{":
        return rf"\{{{first}\}}" if option is None else f"[{option}]{{{first}}}"
    return rf"\SI{{{first}}}"


COMMANDS: dict[str, Primitive] = {
    r"\num": partial(_quantity, 1, False),
    r"\numrange": partial(_quantity, 2, False),
    **dict.fromkeys((r"\si", r"\unit"), partial(_quantity, 0, True)),
    r"\SI": partial(_quantity, 1, True),
    **dict.fromkeys((r"\SIrange", r"\qtyrange"), partial(_quantity, 2, True)),
    **dict.fromkeys((r"\qty", r"\quantity"), _quantity_or_brackets),
    # Without an argument, \ang is Wikipedia's sign for an angle.
    r"\ang": lambda source: _angle(source) if source.peek() in ("{", "[") else r"\angle ",
}
