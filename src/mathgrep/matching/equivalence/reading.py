"""From a tree to the expression that it computes. What may not be a real number is refused."""

from collections.abc import Callable, Sequence
from itertools import pairwise

from mathgrep.formula import Kind, Node
from mathgrep.matching.equivalence import conventions, leibniz, spelling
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
    number,
    raised,
    whole,
)
from mathgrep.matching.equivalence.spelling import base_of, factors_of, touch

_VARIABLE, _NUMBER, _SYMBOL, _CALL = Kind.VARIABLE, Kind.NUMBER, Kind.SYMBOL, Kind.CALL
_MAX_DIGITS = 1000
_MAX_TERMS = 100
"""Of a ∑ or a ∏."""
_WORD_LENGTH = 4
"""So many letters in a row are a word, unless they are in the alphabet's order."""
_LETTERS = {letter: ("variable", letter) for letter in LETTERS} | {"e": E, "π": PI}


class Reader:
    """Reads trees, taking the second reading of the ambiguities in `second`."""

    __slots__ = ("bound", "matrices", "met", "second", "size")

    def __init__(self, second: Sequence[Ambiguity] = ()) -> None:
        self.second = second
        self.met: list[Ambiguity] = []
        self.matrices: list[str] = []
        """The capitals read so far, but for those within what must be a number."""
        self.bound: dict[str, Expression] = {}
        self.size = 0

    def read(self, node: Node) -> Expression:
        """The expression. Raises `UnclearError` if there is none for certain."""
        label, children = node.label, node.children
        if children:
            rule = _RULES.get(label)
            self.size += len(children)
            if rule is None or self.size > MAX_SIZE:
                raise UnclearError
            return rule(self, node)
        if node.kind is _NUMBER:
            plain = label.isascii() and label.replace(".", "", 1).isdigit()
            if plain and len(label) <= _MAX_DIGITS and not (label[0] == "0" < label[1:2]):
                return "number", label
        elif label in _LETTERS and node.kind <= _SYMBOL:
            if label in MATRICES:
                self.matrices.append(label)
            return self.bound.get(label) or _LETTERS[label]
        raise UnclearError

    def _other_way(self, ambiguity: Ambiguity) -> bool:
        self.met.append(ambiguity)
        return ambiguity in self.second

    def _commuting(self, since: int) -> None:
        """Two different matrices in one product or power could not change places."""
        if len(self.matrices) > since + 1 and len(set(self.matrices[since:])) > 1:
            raise UnclearError

    def _scalar(self, node: Node) -> Expression:
        """What is no matrix, whatever its letters: a divisor, or an angle."""
        since = len(self.matrices)
        expression = self.read(node)
        del self.matrices[since:]
        return expression

    def _sum(self, node: Node) -> Expression:
        return "+", *map(self.read, node.children)

    def _negative(self, node: Node) -> Expression:
        return "−", self.read(node.children[0])

    def _brackets(self, node: Node) -> Expression:
        inside = node.children[0]
        if node.label == "[]" and not any(box.text == "()" for box in inside.layout):
            raise UnclearError  # A floor or a class, unless it is there to hold round brackets.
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
            name = f"{letter.label}_{index.code if index.children else index.label}"
        if letter.label in MATRICES:
            self.matrices.append(name)
        return "variable", name

    def _product(self, node: Node) -> Expression:
        return self._factors(node.children)

    def _factors(self, nodes: Sequence[Node]) -> Expression:
        since = len(self.matrices)
        factors: list[Expression] = []
        word = ""
        for at, node in enumerate(nodes):
            if at and touch(left := nodes[at - 1], node):
                if left.kind is _NUMBER:
                    if spelling.is_mixed_number(left, node):
                        mixed = "·" if self._other_way(Ambiguity.MIXED_NUMBER) else "+"
                        factors[-1] = mixed, factors[-1], self.read(node)
                        continue
                elif (
                    spelling.may_be_applied(left, node)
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
        self._commuting(since)
        return ("·", *factors) if len(factors) > 1 else factors[0]

    def _crossed(self, node: Node) -> Expression:
        """A product with × or ∗, which between sets or functions is something else."""
        for operand in node.children:
            _refuse_open_derivative(operand)
            if base_of(operand).label in conventions.FUNCTION_LETTERS - {"π", "d", "h"}:
                raise UnclearError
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
        if spelling.may_divide_argument(node) and self._other_way(Ambiguity.ARGUMENT):
            *before, call = factors_of(above)
            head, argument = call.children
            divided = self._apply(head, ("/", self._scalar(argument), self._scalar(below)))
            return ("·", self._factors(before), divided) if before else divided
        if spelling.has_open_divisor(node) and self._other_way(Ambiguity.DIVISOR):
            first, *rest = below.children
            return "·", ("/", self.read(above), self._scalar(first)), self._factors(rest)
        return "/", self.read(above), self._scalar(below)

    def _divisions(self, node: Node) -> Expression:
        """a ÷ b ÷ c."""
        first, *divisors = node.children
        if not divisors or any(child.label in ("·", "/") for child in node.children):
            raise UnclearError
        return "/", self.read(first), ("·", *map(self._scalar, divisors))

    def _divided(self, node: Node) -> Expression:
        """With ÷, a dot or a slash in the divisor may as well apply to the whole quotient."""
        below = node.children[-1]
        slashed = below.label == "/" and spelling.is_slashed(below)
        if slashed or any(spelling.is_mixed_number(*pair) for pair in pairwise(below.children)):
            return self._divisions(node)
        return self._quotient(node)

    def _root(self, node: Node) -> Expression:
        since = len(self.matrices)
        radicand, *index = map(self.read, node.children)
        self._commuting(since)
        return raised(radicand, ("/", ONE, index[0] if index else TWO))

    def _power(self, node: Node) -> Expression:
        base, script = node.children
        if script.label == "∘" and not script.children and base.label not in MATRICES:
            return "·", self.read(base), conventions.DEGREE
        if base.label == "()" and (order := leibniz.primes(script)):
            return leibniz.primed(self.read(base), order)
        if (script.label == "()" and base.kind not in (_NUMBER, _SYMBOL)) or base.label == "^":
            raise UnclearError  # The nth derivative, or a tower with no braces.
        if script.label in conventions.TRANSPOSES and base.kind not in (_NUMBER, _SYMBOL):
            raise UnclearError
        if base.kind is _CALL and self._other_way(Ambiguity.ARGUMENT):
            head, argument = base.children
            return self._apply(head, raised(self._scalar(argument), self.read(script)))
        since = len(self.matrices)
        below = self.read(base)
        if len(self.matrices) > since and script.label in (*conventions.MARKS, "−"):
            raise UnclearError
        above = self.read(script)
        self._commuting(since)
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
        if parted and not leibniz.is_operator(first) and self._other_way(Ambiguity.DERIVATIVE):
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
        if name not in FUNCTIONS and name != "log":
            raise UnclearError
        if argument.label == "·" and argument.row is node.row:
            # In `cos x(1+y)` and `sin x e^x`, the argument may end with its plain letters.
            factors = argument.children
            cut = next((i for i, f in enumerate(factors) if i and _stands_apart(f)), 0)
            if cut and factors[cut - 1].kind is not _NUMBER and self._other_way(Ambiguity.ARGUMENT):
                inner = self._apply(head, self._factors(factors[:cut]))
                return "·", inner, self._factors(factors[cut:])
        size = self.size
        inside = self.read(argument) if name == "exp" else self._scalar(argument)
        self.size += self.size - size  # The function may write its argument twice.
        if self.size > MAX_SIZE:
            raise UnclearError
        if name == "exp":
            self._commuting(0)
        return self._apply(head, inside)

    def _apply(self, head: Node, argument: Expression) -> Expression:
        """A function, with any base and power."""
        name = head.label
        if name == "^":
            function, script = head.children
            power = self.read(script)
            if script.label == "()":
                raise UnclearError
            if whole(power) != -1 or self._other_way(Ambiguity.INVERSE):
                return raised(self._apply(function, argument), power)
            name = f"arc{function.label}"
        if name == "_" and head.children[0].label == "log":
            return "/", ("ln", argument), ("ln", self._scalar(head.children[1]))
        if name == "log":
            decimal = self._other_way(Ambiguity.LOGARITHM)
            return ("/", ("ln", argument), ("ln", number(10))) if decimal else ("ln", argument)
        if name == "arccot" and self._other_way(Ambiguity.ARCCOT):
            return "atan", ("/", ONE, argument)
        if name not in FUNCTIONS:
            raise UnclearError
        return FUNCTIONS[name](argument)

    def _series(self, head: Node, term: Node) -> Expression:
        """A ∑ or a ∏ between two whole numbers, written out."""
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
        self._commuting(since)
        return "·", *terms


def _stands_apart(factor: Node) -> bool:
    return bool(factor.children) and base_of(factor).kind is not _VARIABLE


def _refuse_open_derivative(operand: Node) -> None:
    """There is no telling whether d/dx reaches past a slash or a cross."""
    if any(map(leibniz.is_operator, factors_of(operand))):
        raise UnclearError


_RULES: dict[str, Callable[[Reader, Node], Expression]] = {
    "+": Reader._sum,
    "−": Reader._negative,
    "·": Reader._product,
    "×": Reader._crossed,
    "∗": Reader._crossed,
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
