"""ARQMath's formula index: a table with a row for each formula in Mathematics Stack Exchange."""

import re
from collections.abc import Collection, Mapping
from html import unescape
from typing import Any

VISUAL_ID = "visual_id"
"""The column that is the same for formulas that look the same. The lab judges those as one."""
_COLUMNS = frozenset({"id", "post_id", "thread_id", "formula"})
"""Every version has these. Later ones add `visual_id`, `comment_id` and `issue`."""
_MATHML = re.compile(r"(?:<\?xml[^<>]*+>\s*+)?(?=<math[\s>])")
_ESCAPE = re.compile(r"&(?:amp;)*(?:lt|gt|amp|quot|#39);")


def is_index(columns: Collection[str]) -> bool:
    return _COLUMNS.issubset(columns)


def may_be_returned(fields: Mapping[str, Any]) -> bool:
    """The lab takes no formula from a comment, nor one that its post lacks (`issue` d)."""
    return fields.get("type") != "comment" and fields.get("issue") not in ("d", "dv")


def as_record(row: dict[str, Any]) -> dict[str, Any]:
    """The index comes in LaTeX and in both kinds of MathML, with the same columns."""
    formula = str(row.pop("formula", ""))
    if start := _MATHML.match(formula):
        return row | {"mathml": formula[start.end() :]}
    return row | {"latex": unescaped(formula)}


def unescaped(latex: str) -> str:
    """LaTeX from the lab's files, which is escaped for HTML once, twice or not at all."""
    return _ESCAPE.sub(lambda found: unescape(re.sub("(?:amp;)+(?=.)", "", found[0])), latex)
