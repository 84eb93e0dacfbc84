"""Turns a tree into the expression that it computes. It refuses what may not be a real number."""

from collections.abc import Callable

from mathgrep.formula import Kind, Node
from mathgrep.matching.equivalence import conventions, numerals, spelling
from mathgrep.matching.equivalence.conventions import LETTERS, MATRICES, Ambiguity
from mathgrep.matching.equivalence.expressions import MAX_SIZE, ONE, Expression, UnclearError
from mathgrep.matching.equivalence.rules.base import LEAVES, BaseReader
from mathgrep.matching.equivalence.rules.functions import read_call, read_power, read_root
from mathgrep.matching.equivalence.rules.products import read_cross_product, read_product
from mathgrep.matching.equivalence.rules.quotients import read_division, read_quotient

_VARIABLE, _NUMBER, _SYMBOL = Kind.VARIABLE, Kind.NUMBER, Kind.SYMBOL


class Reader(BaseReader):
    """Reads numbers and letters, and gives every other node to the rule for its label."""

    __slots__ = ()

    def read(self, node: Node) -> Expression:
        label, children = node.label, node.children
        if children:
            rule = _RULES.get(label)
            self.size += len(children)
            if rule is None or self.size > MAX_SIZE:
                raise UnclearError
            return rule(self, node)
        if node.kind is _NUMBER:
            plain = label.isascii() and label.replace(".", "", 1).isdigit()
            if plain and len(label) <= numerals.MAX_DIGITS and not (label[0] == "0" < label[1:2]):
                return "number", label
        elif label in LEAVES and node.kind <= _SYMBOL:
            if label in MATRICES:
                self.matrices.append(label)
            return self.bound.get(label) or LEAVES[label]
        raise UnclearError


def _sum(reader: BaseReader, node: Node) -> Expression:
    terms = node.children
    total: Expression = "+", *map(reader.read, terms)
    is_added = spelling.is_percentage(terms[-1]) and not spelling.is_percentage(terms[0])
    if not is_added or not reader.takes_second_reading(Ambiguity.PERCENTAGE):
        return total
    amount: Expression = total[1]
    for term, written in zip(total[2:], terms[1:], strict=True):
        is_share = spelling.is_percentage(written)
        amount = ("·", amount, ("+", ONE, term)) if is_share else ("+", amount, term)
    return amount


def _either_sign(reader: BaseReader, node: Node) -> Expression:
    reader.has_met_either_sign = True
    if not reader.sign:
        raise UnclearError
    operand = reader.read(node.children[0])
    return operand if (reader.sign == "+") == (node.label == "±") else ("−", operand)


def _negative(reader: BaseReader, node: Node) -> Expression:
    return "−", reader.read(node.children[0])


def _brackets(reader: BaseReader, node: Node) -> Expression:
    inside = node.children[0]
    if node.label == "[]" and not any(box.text == "()" for box in inside.layout):
        # Square brackets may mean a floor or a class, unless they enclose round brackets.
        raise UnclearError
    return reader.read(inside)


def _enclosure(reader: BaseReader, node: Node) -> Expression:
    since = len(reader.matrices)
    inside = reader.read(node.children[0])
    determinant = node.label == "||" and len(reader.matrices) > since
    if determinant or node.label == node.children[0].label == "!":
        raise UnclearError
    return conventions.ENCLOSURES[node.label](inside)


def _binomial(reader: BaseReader, node: Node) -> Expression:
    return "binomial", *map(reader.scalar, node.children)


def _subscripted(reader: BaseReader, node: Node) -> Expression:
    letter, index = node.children
    if letter.kind is not _VARIABLE or letter.label not in LETTERS or index.label == "":
        raise UnclearError
    if reader.bound and not reader.bound.keys().isdisjoint(index.code):
        if index.label not in reader.bound:
            raise UnclearError
        name = f"{letter.label}_{reader.bound[index.label][1]}"
    else:
        name = spelling.subscripted_name(node)
    if letter.label in MATRICES:
        reader.matrices.append(name)
    return "variable", name


_RULES: dict[str, Callable[[BaseReader, Node], Expression]] = {
    "+": _sum,
    "−": _negative,
    "±": _either_sign,
    "∓": _either_sign,
    "·": read_product,
    "×": read_cross_product,
    "∗": read_cross_product,
    "/": read_quotient,
    "÷": read_division,
    "^": read_power,
    "_": _subscripted,
    "√": read_root,
    "()": _brackets,
    "[]": _brackets,
    "binom": _binomial,
    "": read_call,
} | dict.fromkeys(conventions.ENCLOSURES, _enclosure)
