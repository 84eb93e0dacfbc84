"""Typesets standard LaTeX with math-core alone, which needs no layout and no tree."""

import re
from functools import cache

from math_core import LatexError, LatexToMathML

from mathgrep.formula.parsing.converter import is_harmless

_NOT_CORE = re.compile(r' class="|<(?!/?m)')
"""Matches what needs math-core's style sheet, and the HTML that it puts inside text."""


def standard_mathml(latex: str) -> str | None:
    """A `<math>` element that is safe to put in a page, or None if only the layout can give one."""
    try:
        markup = is_harmless(latex) and _converter().convert_with_local_state(
            latex, displaystyle=False
        )
    except LatexError:
        return None
    return markup if markup and not _NOT_CORE.search(markup) else None


@cache
def _converter() -> LatexToMathML:
    return LatexToMathML(xml_namespace=True, allow_unreliable_rendering=True, fancy_error=False)
