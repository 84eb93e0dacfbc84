"""The plain spelling of powers, quotients and products."""

from mathgrep.formula.tree import Kind
from mathgrep.matching.plain.derivatives import derived, read_differentials
from mathgrep.matching.plain.labels import (
    BAG,
    DERIVATIVE,
    FIXED,
    HALF,
    MINUS,
    NOTHING,
    ONE,
    PRIME,
    PRODUCT,
    QUOTIENT,
    ROOT,
    ROUND,
    SQUARE,
    SUM,
    TWO,
)
from mathgrep.matching.plain.links import (
    Links,
    append,
    become,
    copy,
    is_binary,
    is_unary,
    new,
    second,
    wrap,
)
from mathgrep.matching.plain.operands import count_of, first_factor, unbracket
from mathgrep.runtime.compiled import step


@step
def respell_power(links: Links, at: int) -> None:
    """Primes are derivatives, x^(1/n) is a root, and x⁻² is a quotient."""
    base, exponent = links[at]["first"], second(links, at)
    if links[links[exponent]["first"]]["first"]:  # The brackets of f⁽ⁿ⁾ have a meaning.
        unbracket(links, exponent)
    primes = count_of(links, exponent, PRIME, PRIME, PRIME, PRIME)
    if primes:
        become(links, at, base)
        for _ in range(primes):
            wrap(links, at, FIXED, DERIVATIVE, 0)
        return
    is_inverse = False
    if is_unary(links, exponent, MINUS):
        amount = links[exponent]["first"]
        number = second(links, amount) if is_binary(links, amount, QUOTIENT) else amount
        is_applied = (
            links[base]["label"] not in (ROUND, SQUARE)
            and links[links[at]["next"]]["label"] == ROUND
        )
        is_inverse = links[number]["kind"] == Kind.NUMBER and not is_applied
        if is_inverse:
            become(links, exponent, amount)
    top, degree = links[exponent]["first"], second(links, exponent)
    is_root = is_binary(links, exponent, QUOTIENT) and links[top]["label"] == ONE
    if is_root or links[exponent]["label"] == HALF:
        unbracket(links, base)
        links[at]["label"] = ROOT
        links[base]["next"] = degree if is_root and links[degree]["label"] != TWO else 0
    elif is_inverse and links[exponent]["label"] == ONE:
        unbracket(links, base)
        become(links, at, base)
    if is_inverse:
        denominator = copy(links, at)
        become(links, at, new(links, Kind.NUMBER.value, ONE, 0))
        wrap(links, at, FIXED, QUOTIENT, denominator)


@step
def respell_quotient(links: Links, at: int) -> None:
    """A quotient of differentials is a derivative. Any other has its minus sign in front."""
    top, bottom = links[at]["first"], second(links, at)
    unbracket(links, top)
    unbracket(links, bottom)
    is_negative = is_unary(links, top, MINUS)
    if is_negative:
        become(links, top, links[top]["first"])
    if read_differentials(links, top, bottom):
        become(links, at, top)
        if links[at]["label"] == PRODUCT:
            respell_product(links, at)
    if is_negative:
        wrap(links, at, FIXED, MINUS, 0)


@step
def respell_product(links: Links, at: int) -> None:
    """Apply each d/dx to the next factor, and put a product with quotients over one line."""
    factor, has_quotients = links[at]["first"], False
    while factor:
        if links[factor]["label"] == PRODUCT and links[factor]["first"]:  # As in ab ⊙ c.
            following, inner = links[factor]["next"], links[factor]["first"]
            become(links, factor, inner)
            links[factor]["next"] = links[inner]["next"]
            links[append(links, at, factor, links[factor]["next"])]["next"] = following
        operand, following = derived(links, factor), links[factor]["next"]
        if following and operand != factor and links[operand]["label"] == NOTHING:
            become(links, operand, following)
            links[factor]["next"] = links[following]["next"]
            continue
        has_quotients |= is_binary(links, factor, QUOTIENT)
        factor = following
    if not has_quotients:
        if not second(links, at):
            become(links, at, links[at]["first"])
        return
    top, bottom = new(links, BAG, PRODUCT, 0), new(links, BAG, PRODUCT, 0)
    factor, end_of_top, end_of_bottom = links[at]["first"], 0, 0
    while factor:
        part, following = factor, links[factor]["next"]
        if is_binary(links, factor, QUOTIENT):
            part = links[factor]["first"]
            end_of_bottom = _multiply(links, bottom, end_of_bottom, second(links, factor))
        end_of_top = _multiply(links, top, end_of_top, part)
        factor = following
    for side in top, bottom:
        if not second(links, side):
            become(links, side, links[side]["first"] or new(links, Kind.NUMBER.value, ONE, 0))
            unbracket(links, side)
    become(links, at, top)
    wrap(links, at, FIXED, QUOTIENT, bottom)


@step
def _multiply(links: Links, product: int, end: int, by: int) -> int:
    """Move factors into a product whose last one is `end`, and return the new last one."""
    factor = first_factor(links, by) if links[by]["label"] != ONE else 0
    if links[factor]["label"] == SUM:
        wrap(links, factor, FIXED, ROUND, 0)
    return append(links, product, end, factor)
