"""The values of the search options, in a file of their own so that `--help` starts at once."""

from typing import Literal

By = Literal["formula", "occurrence", "passage", "document"]
Match = Literal["similar", "identical", "same-form", "equivalent", "contains"]
Rank = Literal[
    "default",
    "exercise",
    "overlap",
    "structural",
    "subexpression",
    "mcat-nodep-context",
    "mcat-dep-descriptions",
    "mcat-all-text",
    "mcat-dep-rerank",
]
Where = (
    str
    | tuple[str, ...]
    | dict[str, str | int | float | bool | tuple[str | int | float | bool, ...]]
)
"""Conditions on records' fields: each as `FIELD=VALUE`, or the values by field."""
