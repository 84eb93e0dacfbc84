"""Turns a tree into the expression that it computes. It refuses what may not be a real number."""

from collections.abc import Callable, Sequence
from functools import reduce
from itertools import compress, pairwise

from mathgrep.formula import Kind, Node
from mathgrep.matching.equivalence import conventions, leibniz, numerals, spelling
from mathgrep.matching.equivalence.conventions import FUNCTIONS, LETTERS, MATRICES, Ambiguity
from mathgrep.matching.equivalence.expressions import (
    MAX_SIZE,
    ONE,
    PI,
    TWO,
    E,
    Expression,
    UnclearError,
    add,
    cross,
    number,
    raised,
    whole,
)
from mathgrep.matching.equivalence.spelling import base_of, factors_of, touch

_VARIABLE, _NUMBER, _SYMBOL, _CALL = Kind.VARIABLE, Kind.NUMBER, Kind.SYMBOL, Kind.CALL
_MAX_TERMS = 100
"""The most terms of a ∑ or a ∏ that are written out."""
_WORD_LENGTH = 4
"""This many letters in a row are taken for a word, unless they are in alphabetical order."""
_LETTERS = {letter: ("variable", letter) for letter in LETTERS} | {"e": E, "π": PI}


class Reader:
    """Turns trees into expressions. For each ambiguity in `second`, it takes the second reading."""

    __slots__ = ("bound", "has_met_either_sign", "matrices", "met", "second", "sign", "size")

    def __init__(self, second: Sequence[Ambiguity] = ()) -> None:
        self.second = second
        self.met: list[Ambiguity] = []
        self.matrices: list[str] = []
        """The capitals read so far, which may be matrices, except those inside a scalar."""
        self.bound: dict[str, Expression] = {}
        self.size = 0
        self.sign = ""
        """The sign that ± stands for. While this is empty, ± is refused."""
        self.has_met_either_sign = False

    def read(self, node: Node) -> Expression:
        """Returns the node's expression. Raises `UnclearError` if its meaning is not certain."""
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
        elif label in _LETTERS and node.kind <= _SYMBOL:
            if label in MATRICES:
                self.matrices.append(label)
            return self.bound.get(label) or _LETTERS[label]
        raise UnclearError

    def _takes_second_reading(self, ambiguity: Ambiguity) -> bool:
        self.met.append(ambiguity)
        return ambiguity in self.second

    def _require_commuting(self, since: int) -> None:
        """Refuses a product or power of two different matrices, since they may not commute."""
        if len(self.matrices) > since + 1 and len(set(self.matrices[since:])) > 1:
            raise UnclearError

    def _scalar(self, node: Node) -> Expression:
        """Reads a node that is a scalar whatever its letters, such as a divisor or an angle."""
        since = len(self.matrices)
        expression = self.read(node)
        del self.matrices[since:]
        return expression

    def _sum(self, node: Node) -> Expression:
        terms = node.children
        total: Expression = "+", *map(self.read, terms)
        is_added = spelling.is_percentage(terms[-1]) and not spelling.is_percentage(terms[0])
        if not is_added or not self._takes_second_reading(Ambiguity.PERCENTAGE):
            return total
        amount: Expression = total[1]
        for term, written in zip(total[2:], terms[1:], strict=True):
            is_share = spelling.is_percentage(written)
            amount = ("·", amount, ("+", ONE, term)) if is_share else ("+", amount, term)
        return amount

    def _either_sign(self, node: Node) -> Expression:
        self.has_met_either_sign = True
        if not self.sign:
            raise UnclearError
        operand = self.read(node.children[0])
        return operand if (self.sign == "+") == (node.label == "±") else ("−", operand)

    def _negative(self, node: Node) -> Expression:
        return "−", self.read(node.children[0])

    def _brackets(self, node: Node) -> Expression:
        inside = node.children[0]
        if node.label == "[]" and not any(box.text == "()" for box in inside.layout):
            # Square brackets may mean a floor or a class, unless they enclose round brackets.
            raise UnclearError
        return self.read(inside)

    def _enclosure(self, node: Node) -> Expression:
        since = len(self.matrices)
        inside = self.read(node.children[0])
        determinant = node.label == "||" and len(self.matrices) > since
        if determinant or node.label == node.children[0].label == "!":
            raise UnclearError
        return conventions.ENCLOSURES[node.label](inside)

    def _binomial(self, node: Node) -> Expression:
        return "binomial", *map(self._scalar, node.children)

    def _subscripted(self, node: Node) -> Expression:
        letter, index = node.children
        if letter.kind is not _VARIABLE or letter.label not in LETTERS or index.label == "":
            raise UnclearError
        if self.bound and not self.bound.keys().isdisjoint(index.code):
            if index.label not in self.bound:
                raise UnclearError
            name = f"{letter.label}_{self.bound[index.label][1]}"
        else:
            name = spelling.subscripted_name(node)
        if letter.label in MATRICES:
            self.matrices.append(name)
        return "variable", name

    def _product(self, node: Node) -> Expression:
        return self._factors(node.children)

    def _factors(self, nodes: Sequence[Node]) -> Expression:
        since = len(self.matrices)
        factors: list[Expression] = []
        word = ""
        taken = 0
        for at, node in enumerate(nodes):
            if at < taken:
                continue
            if node.label not in _LETTERS and (numeral := self._numeral(nodes, at)):
                factors.append(numeral[0])
                taken = at + numeral[1]
                continue
            if at and touch(left := nodes[at - 1], node):
                if node.label in conventions.SHARES:
                    factors[-1] = "/", factors[-1], conventions.SHARES[node.label]
                    continue
                if left.kind is not _NUMBER and (
                    spelling.may_be_applied(left, node)
                    or left.label in conventions.SHARES  # As in 7 % 3, which is a remainder.
                    or (left.label in conventions.VECTORS and base_of(node).label in MATRICES)
                    or (word and node.kind is _NUMBER)
                    or (len(word) >= _WORD_LENGTH - 1 and node.label == "()")
                ):
                    raise UnclearError
            else:
                word = ""
            word = word + node.label if node.kind is _VARIABLE else ""
            if len(word) >= _WORD_LENGTH and list(word) != sorted(word):
                raise UnclearError
            if node.label == "/" and leibniz.is_operator(node):
                factors.append(self._derivative(node, nodes[at + 1 :]))
                break
            factors.append(self.read(node))
        self._require_commuting(since)
        return ("·", *factors) if len(factors) > 1 else factors[0]

    def _numeral(self, nodes: Sequence[Node], at: int) -> tuple[Expression, int] | None:
        """Reads a mixed number or a repeating decimal, and tells how many factors it takes."""
        if at + 1 == len(nodes) or nodes[at + 1].kind is _VARIABLE:
            return None
        first, second = nodes[at], nodes[at + 1]
        if first.kind is _NUMBER and spelling.is_mixed_number(first, second):
            is_share = any(node.label in conventions.SHARES for node in nodes[at + 2 : at + 3])
            product = not is_share and self._takes_second_reading(Ambiguity.MIXED_NUMBER)
            return ("·" if product else "+", self.read(first), self.read(second)), 2
        if first.kind is not _NUMBER and first.label != ".":
            return None
        may_be_factor = spelling.may_be_period(first, second)
        if may_be_factor and not self._takes_second_reading(Ambiguity.PERIOD):
            return None
        return numerals.repeating_decimal(nodes[at:])

    def _cross_product(self, node: Node) -> Expression:
        """Reads a product with × or ∗, but refuses it if the operands may be sets or functions."""
        for operand in node.children:
            _refuse_open_derivative(operand)
            if base_of(operand).label in conventions.FUNCTION_LETTERS - {"π", "d", "h"}:
                raise UnclearError
        operands = node.children
        vectors = [*map(spelling.may_be_vector, operands)]
        if node.label == "×" and sum(vectors) > 1:
            school = len(operands) > 2 or factors_of(operands[1])[0].kind is _NUMBER
            if self._takes_second_reading(Ambiguity.SCHOOL_CROSS if school else Ambiguity.CROSS):
                scalars = [self.read(one) for one in operands if not spelling.may_be_vector(one)]
                return "·", reduce(cross, map(self.read, compress(operands, vectors))), *scalars
        return self._product(node)

    def _quotient(self, node: Node) -> Expression:
        if len(node.children) != 2:
            return self._divisions(node)
        above, below = node.children
        if below.label == "·" and below.children[0].label in leibniz.SIGNS:
            return self._derivative(node, ())
        if not spelling.is_slashed(node):
            return "/", self.read(above), self._scalar(below)
        _refuse_open_derivative(above)
        if spelling.may_divide_argument(node) and self._takes_second_reading(Ambiguity.ARGUMENT):
            *before, call = factors_of(above)
            head, argument = call.children
            divided = self._apply(head, ("/", self._scalar(argument), self._scalar(below)))
            return ("·", self._factors(before), divided) if before else divided
        decimal = numerals.repeating_decimal(below.children) if below.label == "·" else None
        is_one_number = decimal and decimal[1] == len(below.children)
        is_open = spelling.has_open_divisor(node) and not is_one_number
        if is_open and self._takes_second_reading(Ambiguity.DIVISOR):
            first, *rest = below.children
            return "·", ("/", self.read(above), self._scalar(first)), self._factors(rest)
        return "/", self.read(above), self._scalar(below)

    def _divisions(self, node: Node) -> Expression:
        """Reads a chain of divisions, such as a ÷ b ÷ c."""
        first, *divisors = node.children
        if not divisors or any(child.label in ("·", "/") for child in node.children):
            raise UnclearError
        return "/", self.read(first), ("·", *map(self._scalar, divisors))

    def _divided(self, node: Node) -> Expression:
        """Reads a ÷.

        A dot or a slash after it may apply to the divisor or to the whole quotient.
        """
        below = node.children[-1]
        slashed = below.label == "/" and spelling.is_slashed(below)
        if slashed or any(spelling.is_mixed_number(*pair) for pair in pairwise(below.children)):
            return self._divisions(node)
        return self._quotient(node)

    def _root(self, node: Node) -> Expression:
        since = len(self.matrices)
        radicand, *index = map(self.read, node.children)
        self._require_commuting(since)
        return raised(radicand, ("/", ONE, index[0] if index else TWO))

    def _power(self, node: Node) -> Expression:
        base, script = node.children
        if script.label == "∘" and not script.children and base.label not in MATRICES:
            return "·", self.read(base), conventions.DEGREE
        if base.label == "()" and (order := leibniz.primes(script)):
            return leibniz.primed(self.read(base), order)
        if (script.label == "()" and base.kind not in (_NUMBER, _SYMBOL)) or base.label == "^":
            # This may be an nth derivative, or a tower of powers without braces.
            raise UnclearError
        if script.label in conventions.TRANSPOSES and base.kind not in (_NUMBER, _SYMBOL):
            raise UnclearError
        if spelling.may_raise_argument(base) and self._takes_second_reading(Ambiguity.ARGUMENT):
            head, argument = base.children
            return self._apply(head, raised(self._scalar(argument), self.read(script)))
        since = len(self.matrices)
        below = self.read(base)
        if len(self.matrices) > since and script.label in (*conventions.MARKS, "−"):
            raise UnclearError
        above = self.read(script)
        self._require_commuting(since)
        is_map = below[0] == "variable" and below[1][0] in conventions.INVERTIBLE
        if is_map and whole(above) == -1 and self._takes_second_reading(Ambiguity.INVERSE_LETTER):
            return "variable", f"{below[1]}⁻¹"
        return raised(below, above)

    def _derivative(self, fraction: Node, following: Sequence[Node]) -> Expression:
        sign, by, operand = leibniz.split(fraction)
        factors = [*operand, *following]
        if not factors:
            raise UnclearError
        names = [(self.read(variable), order) for variable, order in by]
        first, *rest = factors
        parted = rest and (
            base_of(first).label in ("()", "[]")
            or not all(touch(*pair) for pair in pairwise(factors))
            or any(map(leibniz.is_operator, rest))
        )
        if (
            parted
            and not leibniz.is_operator(first)
            and self._takes_second_reading(Ambiguity.DERIVATIVE)
        ):
            return "·", self._differentiated([first], names, sign), self._factors(rest)
        return self._differentiated(factors, names, sign)

    def _differentiated(
        self, factors: Sequence[Node], by: list[tuple[Expression, int]], sign: str
    ) -> Expression:
        expression, size = leibniz.differentiated(self._factors(factors), by, sign)
        self.size += size
        return expression

    def _call(self, node: Node) -> Expression:
        head, argument = node.children
        name = base_of(head).label
        if name in ("∑", "∏"):
            return self._series(head, argument)
        if head.label.lower() in numerals.DIVISIBILITY and argument.label == ",":
            return numerals.divisibility(name.lower(), [*map(self.read, argument.children)])
        if name not in FUNCTIONS and name != "log":
            raise UnclearError
        if argument.label == "·" and argument.row is node.row:
            # In `cos x(1+y)` and `sin x e^x`, the argument may end after its plain letters.
            factors = argument.children
            cut = next((i for i, f in enumerate(factors) if i and _stands_apart(f)), 0)
            if (
                cut
                and factors[cut - 1].kind is not _NUMBER
                and self._takes_second_reading(Ambiguity.ARGUMENT)
            ):
                inner = self._apply(head, self._factors(factors[:cut]))
                return "·", inner, self._factors(factors[cut:])
        size = self.size
        inside = self.read(argument) if name == "exp" else self._scalar(argument)
        self.size += self.size - size  # The function's definition may use its argument twice.
        if self.size > MAX_SIZE:
            raise UnclearError
        if name == "exp":
            self._require_commuting(0)
        return self._apply(head, inside)

    def _apply(self, head: Node, argument: Expression) -> Expression:
        """Applies a function, with any logarithm base and power, to an argument."""
        name = head.label
        if name == "^":
            function, script = head.children
            power = self.read(script)
            if script.label == "()":
                raise UnclearError
            if whole(power) != -1 or self._takes_second_reading(Ambiguity.INVERSE):
                return raised(self._apply(function, argument), power)
            name = f"arc{function.label}"
        if name == "_" and head.children[0].label == "log":
            return "/", ("ln", argument), ("ln", self._scalar(head.children[1]))
        if name == "log":
            decimal = self._takes_second_reading(Ambiguity.LOGARITHM)
            return ("/", ("ln", argument), ("ln", number(10))) if decimal else ("ln", argument)
        if name == "arccot" and self._takes_second_reading(Ambiguity.ARCCOT):
            return "atan", ("/", ONE, argument)
        if name not in FUNCTIONS:
            raise UnclearError
        return FUNCTIONS[name](argument)

    def _series(self, head: Node, term: Node) -> Expression:
        """Writes out a ∑ or a ∏ whose bounds are whole numbers."""
        match head:
            case Node(label="^", children=[Node(children=[sign, Node(label="=") as start]), end]):
                last = whole(self.read(end))
                index, first = start.children[0], whole(self.read(start.children[-1]))
            case _:
                raise UnclearError
        if first is None or last is None or not 0 <= last - first < _MAX_TERMS:
            raise UnclearError
        if index.kind is not _VARIABLE or len(start.children) > 2:
            raise UnclearError
        outer, since = self.bound, len(self.matrices)
        terms = []
        for value in range(first, last + 1):
            self.bound = outer | {index.label: number(value)}
            terms.append(self.read(term))
        self.bound = outer
        self.size += len(terms)
        if sign.label == "∑":
            return add(*terms)
        self._require_commuting(since)
        return "·", *terms


def _stands_apart(factor: Node) -> bool:
    return bool(factor.children) and base_of(factor).kind is not _VARIABLE


def _refuse_open_derivative(operand: Node) -> None:
    """Refuses a d/dx before a slash or a cross, since it is unclear how far it reaches."""
    if any(map(leibniz.is_operator, factors_of(operand))):
        raise UnclearError


_RULES: dict[str, Callable[[Reader, Node], Expression]] = {
    "+": Reader._sum,
    "−": Reader._negative,
    "±": Reader._either_sign,
    "∓": Reader._either_sign,
    "·": Reader._product,
    "×": Reader._cross_product,
    "∗": Reader._cross_product,
    "/": Reader._quotient,
    "÷": Reader._divided,
    "^": Reader._power,
    "_": Reader._subscripted,
    "√": Reader._root,
    "()": Reader._brackets,
    "[]": Reader._brackets,
    "binom": Reader._binomial,
    "": Reader._call,
} | dict.fromkeys(conventions.ENCLOSURES, Reader._enclosure)
