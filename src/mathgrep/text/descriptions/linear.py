"""Linear classifiers over hashed features, each of which joins a few fields of a record."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from mathgrep.runtime.compiled import Array, kernel
from mathgrep.text.descriptions.tokens import Records

Fields = Annotated[NDArray[np.int32], Array(np.int32)]
Integers = Annotated[NDArray[np.int32], Array(np.int32, 2)]
Positions = Annotated[NDArray[np.intp], Array(np.intp)]
Weights = Annotated[NDArray[np.int16], Array(np.int16, 2)]
"""Weights have a row for each class and a column for each feature. A score above 0 accepts."""

_WIDTH = 4
"""The most fields that a feature joins."""
_SPREAD = 0x2545F4914F6CDD1D


def templates(record: np.dtype[np.void], features: Iterable[str]) -> Integers:
    """Turns features, given as field names, into offsets. "tag@-1" is the previous record's tag."""
    names = record.names or ()

    def offset(field: str) -> int:
        name, _, shift = field.partition("@")
        return names.index(name) + int(shift or 0) * len(names)

    return np.array([np.resize([*map(offset, one.split())], _WIDTH) for one in features], np.int32)


def hashed(records: Records, chosen: Positions, features: Integers, bits: int) -> Integers:
    """For each of the chosen records, the columns of its features among `2 ** bits` weights."""
    columns = np.empty((len(chosen), len(features)), np.int32)
    starts = chosen * len(records.dtype.names or ())
    _hash(records.view(np.int32), starts, features, bits, columns)
    return columns


def scores(columns: Integers, weights: Weights) -> Integers:
    """For each record, the score of each class."""
    totals = np.empty((len(columns), len(weights)), np.int32)
    _add(columns, weights, totals)
    return totals


def path_of(name: str) -> Path:
    return Path(__file__).with_name(f"{name}.npy")


@cache
def shipped(name: str) -> Weights:
    weights: Weights = np.load(path_of(name), allow_pickle=False)
    return weights


@kernel
def _hash(
    fields: Fields, starts: Positions, features: Integers, bits: int, columns: Integers
) -> None:
    mask = (1 << bits) - 1
    for record in range(len(starts)):
        start = starts[record]
        for feature in range(len(features)):
            value = (feature + 1) * _SPREAD
            for field in range(_WIDTH):
                # An unsigned index spares the check for a negative one.
                value = (value ^ fields[np.uintp(start + features[feature, field])]) * _SPREAD
            columns[record, feature] = (value >> (64 - bits)) & mask


@kernel
def _add(columns: Integers, weights: Weights, totals: Integers) -> None:
    for record in range(len(columns)):
        for label in range(len(weights)):
            total = 0
            for feature in range(columns.shape[1]):
                total += weights[label, np.uintp(columns[record, feature])]
            totals[record, label] = total
