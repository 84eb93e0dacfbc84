"""Trees as flat arrays, which is how the compiled kernels read them."""

from collections.abc import Sequence
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mathgrep.formula.tree import CLOSE, Kind
from mathgrep.runtime.compiled import Array, counts_from_start, kernel, step

NODE = np.dtype(
    [
        ("label", np.int64),  # A hash. A call has the label of the function that it calls.
        ("parent", np.int32),  # Counted from the tree's root, whose own parent is -1.
        ("size", np.int32),  # Of its subtree, so the next sibling is this many nodes on.
        ("arity", np.int32),
        ("position", np.int32),  # Among its siblings.
        ("kind", np.int32),
        ("kin", np.int32),  # Equal in nodes that could stand in for each other: = and ≤, 2 and x.
    ],
    align=True,
)
Nodes = Annotated[NDArray[Any], Array(NODE)]
Bytes = Annotated[NDArray[np.uint8], Array(np.uint8)]
Flags = Annotated[NDArray[np.bool_], Array(np.bool_)]
Indices = Annotated[NDArray[np.int64], Array(np.int64)]
IndexRows = Annotated[NDArray[np.int64], Array(np.int64, 2)]
Scores = Annotated[NDArray[np.float64], Array(np.float64)]
ScoreRows = Annotated[NDArray[np.float64], Array(np.float64, 2)]

_FIRST_PRINTABLE = 0x20
_END_OF_TREE = 0x1F
_SEPARATOR = bytes([_END_OF_TREE])
_FNV_OFFSET, _FNV_PRIME = 0x4BF29CE484222325, 0x100000001B3
_FNV_INVERSE = pow(_FNV_PRIME, -1, 2**64) - 2**64


class Forest(NamedTuple):
    """The nodes of several trees, each in preorder. Tree `t` begins at `starts[t]`."""

    nodes: Nodes
    starts: Indices

    @staticmethod
    def decode(codes: Sequence[bytes]) -> "Forest":
        """Decode trees from their codes."""
        text = np.frombuffer(_SEPARATOR.join([*codes, b""]), np.uint8)
        nodes = np.empty(len(text), NODE)
        starts = np.zeros(len(codes) + 1, np.int64)
        _decode(text, nodes, starts)
        return Forest(nodes[: starts[-1]], starts)

    @property
    def sizes(self) -> Indices:
        return self.starts[1:] - self.starts[:-1]


def label_of(kind: Kind, text: str) -> int:
    """The label that such a node has in a forest."""
    label = _FNV_OFFSET + (kind >= Kind.FIXED)
    for byte in text.encode():
        label = (label ^ byte) * _FNV_PRIME
    return (label + 2**63) % 2**64 - 2**63


@step
def _times(first: int, second: int) -> int:
    """A product that wraps around. The compiler assumes that one of signed numbers never does."""
    return int(np.int64(np.uint64(first) * np.uint64(second)))


@step
def extended(label: int, byte: int) -> int:
    """The label of a text that is one byte longer."""
    return _times(label ^ byte, _FNV_PRIME)


SUBSCRIPT = label_of(Kind.FIXED, "_")
_SUM, _PRODUCT = label_of(Kind.BAG, "+"), label_of(Kind.BAG, "·")


@step
def ascii_of(label: int) -> int:
    """If a leaf's text is one character of ASCII, its code, or else 0."""
    byte = _times(label, _FNV_INVERSE) ^ _FNV_OFFSET
    return byte if 0 < byte < 128 else 0


@step
def kin_of(kind: int, label: int) -> int:
    # With its bit for 16 set, a label differs from every kind.
    is_own_kin = (kind == Kind.FIXED) | (label == _SUM) | (label == _PRODUCT)
    by_kind = Kind.VARIABLE.value if kind <= Kind.TEXT else min(kind, Kind.CHAIN.value)
    return label | 16 if is_own_kin else by_kind


@step
def mix(first: int, second: int) -> int:
    """One hash from two."""
    mixed = (first * 0x2545F4914F6CDD1D + second) * 0x5851F42D4C957F2D
    return mixed ^ ((mixed >> 32) & 0xFFFFFFFF)


@kernel
@counts_from_start
def _decode(text: Bytes, nodes: Nodes, starts: Indices) -> None:
    # The codes come from disk, and compiled code checks no bounds: whatever the bytes are, the
    # result is a well-formed forest.
    count = root = tree = 0
    branch = -1
    for byte in text:
        if byte >= _FIRST_PRINTABLE:
            if count > root:
                last = nodes[count - 1]
                last["label"] = extended(last["label"], byte)
                last["kin"] = kin_of(last["kind"], last["label"])
        elif byte in (CLOSE, _END_OF_TREE):
            while branch >= 0:
                node = nodes[root + branch]
                node["size"] = count - root - branch
                if node["kind"] == Kind.CALL:
                    head = root + branch
                    while nodes[head]["arity"]:
                        head += 1
                    node["label"] = nodes[head]["label"] + 1
                branch = node["parent"]
                if byte == CLOSE:
                    break
            if byte == _END_OF_TREE and tree + 1 < len(starts):
                tree += 1
                starts[tree] = root = count
        elif branch >= 0 or count == root:
            node = nodes[count]
            # A branch never has the label of a leaf with the same sign.
            node["label"] = _FNV_OFFSET + (byte >= Kind.FIXED)
            node["kind"], node["parent"], node["size"] = byte, branch, 1
            node["kin"] = kin_of(byte, node["label"])
            node["arity"] = node["position"] = 0
            if branch >= 0:
                node["position"] = nodes[root + branch]["arity"]
                nodes[root + branch]["arity"] += 1
            if byte >= Kind.FIXED:
                branch = count - root
            count += 1
