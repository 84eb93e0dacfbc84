"""The values of the search options, apart so that `--help` needs no more than these."""

from typing import Literal

By = Literal["formula", "passage", "document"]
Match = Literal["similar", "identical", "same-form", "equivalent", "contains"]
Rank = Literal[
    "default",
    "overlap",
    "structural",
    "subexpression",
    "mcat-nodep-context",
    "mcat-dep-descriptions",
    "mcat-all-text",
    "mcat-dep-rerank",
]
