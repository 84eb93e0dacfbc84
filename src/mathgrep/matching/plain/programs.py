"""The plain spelling of what is written as in a program: softmax(x) and a[i]."""

from mathgrep.formula.tree import Kind
from mathgrep.matching.forest import SUBSCRIPT, ascii_of, extended
from mathgrep.matching.plain.labels import (
    BAG,
    FIXED,
    NOTHING,
    ONE,
    PRODUCT,
    ROUND,
    SQUARE,
    SUM,
    VARIABLE,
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
from mathgrep.runtime.compiled import step

_VOWELS = sum(1 << ord(vowel) % 32 for vowel in "aeiou")
_SMALL_A = ord("a")
_SHORTEST_NAME = 3


@step
def name_functions(links: Links, at: int) -> None:
    """Letters before a bracket are a function's name if they could be spoken, as in softmax(x)."""
    factor = start = links[at]["first"]
    name, length, vowels = NOTHING, 0, 0
    while factor:
        letter = ascii_of(links[factor]["label"]) * (links[factor]["kind"] == VARIABLE)
        following = links[factor]["next"]
        if letter:
            name, length = extended(name, letter), length + 1
            vowels |= _VOWELS >> letter % 32 & 1
        else:
            if length >= _SHORTEST_NAME and vowels and is_unary(links, factor, ROUND):
                become(links, start, new(links, Kind.TEXT.value, name, 0))
                wrap(links, start, Kind.CALL.value, name + 1, links[factor]["first"])
                links[start]["next"] = following
            start, name, length, vowels = following, NOTHING, 0, 0
        factor = following


@step
def index_arrays(links: Links, at: int) -> None:
    """The brackets of a[i] and D[i][j + 1] are subscripts. Those of E[X] are not."""
    array = links[at]["first"]
    while array:
        bracket, letter = links[array]["next"], ascii_of(links[array]["label"])
        if _is_index(links, bracket) and (
            letter >= _SMALL_A or _is_index(links, links[bracket]["next"])
        ):
            indices, end = new(links, BAG, PRODUCT, 0), 0
            while _is_index(links, bracket):
                end = append(links, indices, end, copy(links, links[bracket]["first"]))
                bracket = links[bracket]["next"]
            wrap(links, array, FIXED, SUBSCRIPT, indices if second(links, indices) else end)
            links[array]["next"] = bracket
        array = bracket


@step
def _is_index(links: Links, at: int) -> bool:
    """Whether a node is square brackets around a letter or a number, perhaps plus or minus one."""
    if not is_unary(links, at, SQUARE):
        return False
    index = links[at]["first"]
    if is_binary(links, index, SUM):
        offset, index = second(links, index), links[index]["first"]
        if links[links[offset]["first"] or offset]["label"] != ONE:
            return False
    return bool(links[index]["kind"] <= Kind.NUMBER)
