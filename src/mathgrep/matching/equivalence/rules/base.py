"""What a reader has met in a formula so far, which all its rules consult."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from mathgrep.formula import Node
from mathgrep.matching.equivalence.conventions import LETTERS, Ambiguity
from mathgrep.matching.equivalence.expressions import PI, E, Expression, UnclearError

LEAVES = {letter: ("variable", letter) for letter in LETTERS} | {"e": E, "π": PI}
"""The expression that each letter stands for."""


class BaseReader(ABC):
    """Reads a tree as an expression. It takes the second reading of each ambiguity in `second`."""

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

    @abstractmethod
    def read(self, node: Node) -> Expression:
        """Returns the node's expression. Raises `UnclearError` if its meaning is not certain."""

    def takes_second_reading(self, ambiguity: Ambiguity) -> bool:
        self.met.append(ambiguity)
        return ambiguity in self.second

    def require_commuting(self, since: int) -> None:
        """Refuses a product or power of two different matrices, since they may not commute."""
        if len(self.matrices) > since + 1 and len(set(self.matrices[since:])) > 1:
            raise UnclearError

    def scalar(self, node: Node) -> Expression:
        """Reads a node that is a scalar whatever its letters, such as a divisor or an angle."""
        since = len(self.matrices)
        expression = self.read(node)
        del self.matrices[since:]
        return expression
