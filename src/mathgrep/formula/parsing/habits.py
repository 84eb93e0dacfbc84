"""What people type or paste for a formula, rewritten as a calculator would want it."""

import re

from mathgrep.formula.notation import symbols

_SCIENTIFIC = re.compile(
    r"""(?P<before> (?:[/÷^_√∛]|\*\*) [ +−-]{0,9} | [a-zA-Z][ ]{1,9} )?
    (?<![\w.]) (?! [2-9]e[-+][0-9](?![0-9]) )  # 2e-1 may well be twice e, less one.
    (?P<size> [0-9]*+\.[0-9]++ | [0-9]++ ) [eE]\+? (?P<order> -?[0-9]++ ) (?![\w(]|\.[0-9])
    (?= (?P<after> [ ]{0,9}(?:\^|\*\*) )? )""",
    re.VERBOSE,
)
_STAR = re.compile(r"(?<=[\w)])\*(?= {0,9}(?:[)=,]|$))")
"""One that has nothing to multiply: `C*`."""
_COEFFICIENT = re.compile(
    r"(?<![\w.^/*])(?<![*^]-|[0-9] )([0-9]++/[0-9]++) (?=[^\W\d_]|\()(?!mod\b)"
)
"""The half in `1/2 mv^2`, which a space sets apart."""
_FACTORIAL = re.compile(
    r"""^[0-9]++!=
    | (?<![a-zA-Z]) ([kmn]) != (?![ ]?0) (?= [^,;<>&]{0,200}? (?: \1 | !(?!=) ) )
    | \) != (?= [^,;<>&]{0,200}? !(?!=) )""",
    re.VERBOSE,
)
"""Where `!=` would make no sense as ≠: `5!=120`, `n!=n(n-1)!`."""
_FLATTENED = re.compile(r"(?<![^\W\d]|[?^])([^\W\d_]++)([0-9])(?![0-9]|\.[0-9])")
"""A script that was copied from a PDF, as in `mc2`."""
_NAMED = re.compile(f"(?:{'|'.join(sorted(symbols.FUNCTIONS | symbols.LIMITS))}|sqrt|cbrt|mod|tg)$")
_DIMENSIONS = re.compile(r"[0-9]++(?:x[0-9]++)++")
_LONGEST_NAME = 8


def regularised(text: str) -> str:
    text = _SCIENTIFIC.sub(_times_ten, text)
    text = _FACTORIAL.sub(lambda found: found[0].replace("!=", "! ="), text)
    text = _COEFFICIENT.sub(r"\1*", _STAR.sub("^*", text))
    return text if _DIMENSIONS.fullmatch(text) else _with_scripts(text)


def _times_ten(number: re.Match[str]) -> str:
    """`2.5e-3` is one number, and so is bracketed where a product would come apart."""
    order = re.sub("(?<![0-9])0+(?=[0-9])", "", number["order"])
    product = f"{number['size']}×10^({order})"
    is_bound = number["before"] or number["after"]
    return f"{number['before'] or ''}({product})" if is_bound else product


def _with_scripts(text: str) -> str:
    """They are powers, unless one of them is a 0 or a 1."""
    ends = [one.start(2) for one in _FLATTENED.finditer(text) if not _is_function(one[1])]
    mark = "_" if any(text[at] in "01" for at in ends) else "^"
    return mark.join(text[a:b] for a, b in zip([0, *ends], [*ends, len(text)], strict=True))


def _is_function(letters: str) -> bool:
    return bool(_NAMED.search(letters[-_LONGEST_NAME:]))
