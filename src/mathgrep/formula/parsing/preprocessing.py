"""Rewrites informal typed or pasted formulas, such as `mc2`, into calculator notation."""

import re

from mathgrep.formula.notation import symbols
from mathgrep.runtime.regexes import regex

_SCIENTIFIC = regex(
    r"""(?P<before> (?:[/÷^_√∛]|\*\*) [ +−-]{0,9} | [a-zA-Z][ ]{1,9} )?
    (?<![\w.]) (?P<size> [0-9]*+\.[0-9]++ | [0-9]++ ) [eE]\+? (?P<order> -?[0-9]++ )
    (?![\w(]|\.[0-9]) (?= (?P<after> [ ]{0,9}(?:\^|\*\*) )? )""",
    re.VERBOSE,
)
_STAR = regex(r"(?<=[\w)])\*(?= {0,9}(?:[)=,]|$))")
"""Matches a star that has nothing to multiply, as in `C*`."""
_COEFFICIENT = regex(r"(?<![\w.^/*])(?<![*^]-|[0-9] )([0-9]++/[0-9]++) (?=[^\W\d_]|\()(?!mod\b)")
"""Matches a fraction that a space marks as a coefficient, as in `1/2 mv^2`."""
_FACTORIAL = regex(
    r"""^[0-9]++!=
    | (?<![a-zA-Z]) ([kmn]) != (?![ ]?0) (?= [^,;<>&]{0,200}? (?: \1 | !(?!=) ) )
    | \) != (?= [^,;<>&]{0,200}? !(?!=) )""",
    re.VERBOSE,
)
"""Matches a `!=` that is a factorial and an equals sign, not ≠: `5!=120`, `n!=n(n-1)!`."""
_FLATTENED = regex(r"(?<![^\W\d]|[?^])([^\W\d_₀-₉]++)([0-9])(?![0-9]|\.[0-9])")
"""Matches a script that was flattened by copying from a PDF, as in `mc2`."""
_NAMED = regex(f"(?:{'|'.join(sorted(symbols.FUNCTIONS | symbols.LIMITS))}|sqrt|cbrt|mod|tg)$")
_DIMENSIONS = regex(r"[0-9]++(?:x[0-9]++)++")
_LONGEST_NAME = 8


def preprocess(text: str) -> str:
    text = _SCIENTIFIC.sub(_times_ten, text)
    text = _FACTORIAL.sub(lambda found: found[0].replace("!=", "! ="), text)
    text = _COEFFICIENT.sub(r"\1*", _STAR.sub("^*", text))
    return text if _DIMENSIONS.fullmatch(text) else _with_scripts(text)


def _times_ten(number: re.Match[str]) -> str:
    """Writes `2.5e-3` as a product, in brackets if an adjacent operator would split it."""
    order = re.sub("(?<![0-9])0+(?=[0-9])", "", number["order"])
    product = f"{number['size']}×10^({order})"
    is_bound = number["before"] or number["after"]
    return f"{number['before'] or ''}({product})" if is_bound else product


def _with_scripts(text: str) -> str:
    """Restores flattened scripts as powers, or as subscripts if any of them is 0 or 1."""
    ends = [one.start(2) for one in _FLATTENED.finditer(text) if not _is_function(one[1])]
    mark = "_" if any(text[at] in "01" for at in ends) else "^"
    return mark.join(text[a:b] for a, b in zip([0, *ends], [*ends, len(text)], strict=True))


def _is_function(letters: str) -> bool:
    return bool(_NAMED.search(letters[-_LONGEST_NAME:]))
