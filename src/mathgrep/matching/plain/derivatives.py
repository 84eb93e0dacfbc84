"""The plain spelling of derivatives.

A derivative is a branch over what is derived, and its variable is a subscript of that branch. So
dy/dx is y′ with the subscript x, and the two differ no more than Φₘ and Φ do. An operator such as
d/dx is the derivative of nothing, until the product that it stands in gives it an operand.
"""

from mathgrep.formula.tree import Kind
from mathgrep.matching.forest import SUBSCRIPT
from mathgrep.matching.plain.labels import (
    BAG,
    DERIVATIVE,
    FIXED,
    FOUR,
    LIST,
    NOTHING,
    PARTIAL,
    POWER,
    PRODUCT,
    THREE,
    TWO,
    VARIABLE,
    D,
    T,
    X,
    Y,
    Z,
)
from mathgrep.matching.plain.links import (
    Links,
    become,
    copy,
    is_binary,
    is_unary,
    new,
    second,
    wrap,
)
from mathgrep.matching.plain.operands import count_of, first_factor
from mathgrep.runtime.compiled import step


@step
def derive(links: Links, at: int, variable: int) -> int:
    """Put a node's derivative in its place, and return where the node is now."""
    wrap(links, at, FIXED, DERIVATIVE, 0)
    operand = int(links[at]["first"])
    wrap(links, at, FIXED, SUBSCRIPT, copy(links, variable))
    return operand


@step
def derived(links: Links, at: int) -> int:
    """What a node is a derivative of, or else the node itself."""
    while is_binary(links, at, SUBSCRIPT) and is_unary(links, links[at]["first"], DERIVATIVE):
        at = links[links[at]["first"]]["first"]
    return at


@step
def read_differentials(links: Links, top: int, bottom: int) -> bool:
    """If the denominator is differentials, turn the numerator's d into an operator such as d/dx."""
    sign = links[bottom]["first"] if links[bottom]["label"] == PRODUCT else 0
    d, differential = links[sign]["label"], sign
    while links[differential]["label"] == d and links[differential]["next"]:
        differential = links[links[differential]["next"]]["next"]
    if differential or d not in (D, PARTIAL):
        return False
    is_product = links[top]["label"] == PRODUCT
    at = links[top]["first"] if is_product else top
    while at and links[links[at]["first"] if is_binary(links, at, POWER) else at]["label"] != d:
        at = links[at]["next"] if is_product else 0
    if not at:
        return False
    become(links, at, new(links, Kind.SYMBOL.value, NOTHING, 0))
    while sign:
        variable, order = links[sign]["next"], 1
        sign, power = links[variable]["next"], links[second(links, variable)]["label"]
        if is_binary(links, variable, POWER) and power in (TWO, THREE, FOUR):
            variable, order = links[variable]["first"], 2 + (power != TWO) + (power == FOUR)
        for _ in range(order):
            at = derive(links, at, variable)
    return True


@step
def respell_subscript(links: Links, at: int, in_subscripts: bool) -> None:
    """∂ₓ is an operator, uₓₓ may be a derivative, and the index of ẋᵢ belongs to the x."""
    base, index = links[at]["first"], second(links, at)
    if links[index]["label"] == LIST:
        links[index]["kind"], links[index]["label"] = BAG, PRODUCT
    operand = derived(links, base)
    is_operator = links[base]["label"] == PARTIAL
    if operand != base:
        wrap(links, operand, FIXED, SUBSCRIPT, index)
        become(links, at, base)
    elif is_operator or (in_subscripts and _coordinates(links, at)):
        variable = first_factor(links, index)
        become(links, at, new(links, Kind.SYMBOL.value, NOTHING, 0) if is_operator else base)
        while variable:
            at = derive(links, at, variable)
            variable = links[variable]["next"]


@step
def has_derivatives_as_subscripts(links: Links, size: int) -> bool:
    """One coordinate as a subscript is mostly an index, as in hₜ. Two are mostly derivatives."""
    seen = 0
    for at in range(1, size + 1):
        count = _coordinates(links, at)
        if count:
            label = links[second(links, at)]["label"]
            if count > 1 or seen not in (0, label):
                return True
            seen = label
    return False


@step
def _coordinates(links: Links, at: int) -> int:
    """If a node is a letter whose subscript is made of t, x, y and z, how many of them it has."""
    if is_binary(links, at, SUBSCRIPT) and links[links[at]["first"]]["kind"] == VARIABLE:
        return count_of(links, second(links, at), T, X, Y, Z)
    return 0
