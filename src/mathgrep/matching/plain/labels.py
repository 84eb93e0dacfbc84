"""The labels and kinds of the nodes that the rules look for, as the integers that kernels take."""

from mathgrep.formula.tree import Kind
from mathgrep.matching.forest import label_of


def _branches(*texts: str) -> list[int]:
    return [label_of(Kind.FIXED, text) for text in texts]


def _leaves(*texts: str) -> list[int]:
    return [label_of(Kind.SYMBOL, text) for text in texts]


DERIVATIVE, DOT, TWO_DOTS, THREE_DOTS = _branches("derivative", "dot", "ddot", "dddot")
SUM, MINUS, PRODUCT, QUOTIENT, POWER, ROOT = _branches(*"+−·/^√")
ROUND, SQUARE, CURLY, LIST, LEFT_OUT = _branches("()", "[]", "{}", ",", "")
LESS, AT_MOST, GREATER, AT_LEAST = _branches(*"<≤>≥")
NOTHING, ONE, TWO, THREE, FOUR, HALF = _leaves("", *"1234", "0.5")
D, PARTIAL, PRIME, EXP, E, T, X, Y, Z = _leaves(*"d∂′", "exp", *"etxyz")
VARIABLE, FIXED, BAG = Kind.VARIABLE.value, Kind.FIXED.value, Kind.BAG.value
