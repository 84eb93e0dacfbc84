"""Finishes a row: joins signs that belong together, and resolves those that depend on context.

The rules are regular expressions over the keys of a row's boxes, so most rows cost one search that
finds nothing.
"""

import re
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from mathgrep.formula.layout import (
    OPERANDS,
    PRESCRIPTS,
    SCRIPTS,
    Box,
    Role,
    Row,
    attached,
    compound,
)
from mathgrep.formula.notation import symbols
from mathgrep.formula.notation.symbols import NOT
from mathgrep.formula.parsing.brackets import pair
from mathgrep.formula.parsing.lines import without_new_lines
from mathgrep.formula.parsing.numbers import joined_at_comma, joined_digits, joined_thousands
from mathgrep.formula.parsing.tokens import (
    APART,
    APPLY,
    IDEOGRAPHS,
    NEW_LINE,
    as_function,
    negated,
    token,
    tokens,
)

_DIFFERENTIAL = Box(Role.DIFFERENTIAL, Role.DIFFERENTIAL, "d")
_FAR_APART = replace(APART, key=Role.INFIX, spaced=True)
"""A wide space between numbers, which never groups digits."""
_SPACES = Role.GAP + Role.INVISIBLE
_BARE_NAMES = {name: name for name in symbols.FUNCTIONS | symbols.LIMITS if len(name) > 2}
_BARE_NAMES |= {"ln": "ln", "mod": "mod", "sqrt": "√"}
_ANY_NAME = re.compile(f"{symbols.ANY_ELEMENTARY}|mod")
_RUN_TOGETHER = re.compile(rf"^.??({symbols.ANY_ELEMENTARY}|mod).?$")
_SEVERAL = re.compile(f"({symbols.ANY_ELEMENTARY})([xyzt])")

Rule = Callable[[list[Box]], Sequence[Box]]


def _keys(boxes: Sequence[Box]) -> str:
    return "".join([box.key for box in boxes])


def _text(boxes: Sequence[Box]) -> str:
    return "".join([box.text for box in boxes])


def _name(letters: list[Box]) -> Sequence[Box]:
    """Finds the function names in a run of letters, where they were typed without a backslash."""
    word = _text(letters)
    if word in _BARE_NAMES:
        return (token(_BARE_NAMES[word]),)
    if not _ANY_NAME.search(word):
        return letters
    if match := _RUN_TOGETHER.match(word):
        return (*letters[: match.start(1)], token(match[1]), *letters[match.end(1) :])
    calls = _SEVERAL.findall(word)
    return (
        [token(part) for call in calls for part in call]
        if "".join(map("".join, calls)) == word
        else letters
    )


def _detached(scripts: list[Box]) -> list[Box]:
    return [compound(PRESCRIPTS[SCRIPTS.index(box.role)], "", *box.rows) for box in scripts]


def _out_of_place(boxes: list[Box]) -> Row:
    """Unwraps an element, such as `<plus/>` or `<mtr>`, that stands outside its proper parent."""
    (stray,) = boxes
    return tuple(box for row in stray.rows for box in row) if stray.rows else tokens(stray.text)


def _raised(marks: list[Box]) -> Row:
    """Makes primes and the degree sign superscripts, even if they were not written as such."""
    return (compound(Role.SUP, "", finish(marks)),)


def _angled(boxes: list[Box]) -> Row:
    """Reads the `<` and `>` of `<a,b>` as angle brackets, where they cannot be relations."""
    return token("⟨"), *boxes[1:-1], token("⟩")


def _two_word_name(names: list[Box]) -> Sequence[Box]:
    return (token(_text(names)),) if _text(names) in symbols.LIMITS else names


_OPERAND = f"a-zA-Z{IDEOGRAPHS}{OPERANDS}"
_RULES: dict[str, Rule] = {
    r"[.…]{2,}|⋅⋅⋅+": lambda _: (token("…"),),
    r"0(?:[.␣]?0)+\^?|(?<![a-zA-Z.α_^)0])\.0+": joined_digits,
    # Beside a bracket or another comma, as in [0,100], a comma is more likely that of a list.
    r"(?<![(,.0])0,0(?![,.0)␣])": joined_at_comma,
    r"0(?:,0)+(?![.0␣])": joined_thousands,
    "[a-zA-Z]{3,}|ln": _name,
    IDEOGRAPHS + "{2,}": lambda boxes: (token(_text(boxes)),),
    rf"(?:(?<![^=×±(,])|(?<=^\|)|(?<=[=×±(,]\|))<[{_OPERAND}][^<>=]*+>(?![{_OPERAND}])": _angled,
    "|".join(symbols.LIGATURES): lambda boxes: (token(symbols.LIGATURES[_text(boxes)]),),
    f"(?<!{NOT}){NOT}++[a-zA-Zα∞×|=<>∀]": lambda boxes: (negated(boxes[-1].text),),
    f"(?<=[{_OPERAND})ƒ_^])(?:′+|°)": _raised,
    "°": lambda _: (token("∘"),),
    "[ƒ∑]∑": _two_word_name,
    # Scripts without a base belong to what follows, unless nothing follows or they continue other
    # scripts, as in R^a{}_b.
    f"(?<=[_^])[⌞⌜]++(?![A-Z])|(?<=[{_OPERAND})|])[⌞⌜]++(?![{_OPERAND}(ƒ∑])": attached,
    r"(?<![^(])[_^]+": _detached,
    r"(?<!\^)\^++_[_^]*": lambda scripts: sorted(scripts, key=lambda box: box.role == Role.SUP),
    f'"[_^]*{APPLY}': lambda boxes: (as_function(boxes[0]), *boxes[1:-1]),
    APPLY: lambda _: (),
    f"[{Role.CONTENT}{Role.CELLS}]": _out_of_place,
}
"""Maps each pattern over a row's keys to the function that rewrites the matching boxes."""

_ANY_RULE = re.compile("|".join(f"(?:{pattern})()" for pattern in _RULES))
"""The empty groups tell which rule matched. At the front they would slow down each failure."""
_ACTIONS = list(_RULES.values())
_NEEDS_RULES = re.compile(
    rf"[.′°@▤{NOT}⌞⌜{APPLY}]|[a-zA-Z][a-zA-Z][a-zA-Z]|ln|0[,␣]?0|[ƒ∑]∑|[:=<>⋅…/][:=<>⋅…/]|\^_"
    rf"|[_^](?<![^(].)|<(?<![^×±(,|]<)|{IDEOGRAPHS}{IDEOGRAPHS}"
)
"""A quick test: it matches every row that a rule could change, far faster than the rules do.

Each choice begins with a single character or class, by which `re` rejects it at once.
"""
_D_OF_VARIABLE = re.compile(r"d(?=\^?[a-zA-Zα∞?○½])")
_SLASHED_DERIVATIVE = re.compile(r"(d)\^?(?:[a-zA-Zα?○½][_^]*○?)?/(d)[a-zA-Zα?½]")


def finish(boxes: list[Box]) -> Row:
    """Applies the rules to these boxes, pairs their brackets and marks their differentials."""
    if len(boxes) == 1 and boxes[0].role in OPERANDS:
        return (boxes[0],)
    keys = _keys(boxes)
    if NEW_LINE.key in keys:
        boxes = without_new_lines(boxes)
        keys = _keys(boxes)
    if Role.GAP in keys or Role.INVISIBLE in keys:
        boxes = _without_spaces(boxes)
        keys = _keys(boxes)
    while _NEEDS_RULES.search(keys) and (joined := _apply_rules(boxes, keys)) is not None:
        boxes, keys = joined, _keys(joined)
    if Role.OPEN in keys or Role.CLOSE in keys or Role.BAR in keys:
        boxes = pair(boxes)
    if "∫" in keys or ("d" in keys and "/" in keys):
        return _with_differentials(boxes)
    return tuple(boxes)


def _without_spaces(boxes: list[Box]) -> list[Box]:
    """Drops spaces and invisible products, except between numbers, which they keep apart."""
    kept: list[Box] = []
    is_parted = is_wide = is_product = False
    for box in boxes:
        if box.key in _SPACES:
            is_parted = True
            is_wide |= box.role == Role.GAP
            is_product |= box.key == Role.INVISIBLE
            continue
        if is_parted:
            if kept and box.role == kept[-1].role == Role.NUMBER:
                kept.append(token("⋅") if is_product else _FAR_APART if is_wide else APART)
            elif kept and is_wide and not box.level:
                box = replace(box, spaced=True)
            is_parted = is_wide = is_product = False
        kept.append(box)
    return kept


def _apply_rules(boxes: list[Box], keys: str) -> list[Box] | None:
    """The row after one pass of the rules, or None if they change nothing."""
    joined: list[Box] = []
    done = 0
    for match in _ANY_RULE.finditer(keys):
        start, end = match.span()
        old = boxes[start:end]
        new = _ACTIONS[(match.lastindex or 0) - 1](old)
        if new is not old and (len(new) != len(old) or _keys(new) != match[0]):
            joined += boxes[done:start]
            joined += (replace(new[0], spaced=True), *new[1:]) if old[0].spaced and new else new
            done = end
    return joined + boxes[done:] if done else None


def _with_differentials(boxes: list[Box]) -> Row:
    """Marks as a differential each d that follows an integral sign, and those of `dy/dx`."""
    keys = _keys(boxes)
    for match in _SLASHED_DERIVATIVE.finditer(keys):
        boxes[match.start(1)] = boxes[match.start(2)] = _DIFFERENTIAL
    before, integral, _ = keys.partition("∫")
    start = len(before)
    return (*boxes[:start], *_integrand(tuple(boxes[start:]))) if integral else tuple(boxes)


def _integrand(row: Row) -> Row:
    """Marks each d before a variable, here and within brackets and numerators."""
    return tuple(
        [
            replace(box, rows=(_integrand(box.rows[0]), *box.rows[1:]))
            if box.role == Role.FENCE or (box.role == Role.SCHEMA and box.text == "/")
            else box
            for box in _differentials(row)
        ]
    )


def _differentials(row: Row) -> Row:
    boxes = list(row)
    for match in _D_OF_VARIABLE.finditer(_keys(row)):
        boxes[match.start()] = _DIFFERENTIAL
    return tuple(boxes)


def fraction(above: Row, below: Row) -> Box:
    """The box of a fraction, which may be a derivative."""
    if above and len(below) > 1 and above[0].text == below[0].text == "d":
        marked = _differentials(below)
        if marked[0] is _DIFFERENTIAL:
            above, below = (_DIFFERENTIAL, *above[1:]), marked
    return Box(Role.SCHEMA, Role.SCHEMA, "/", (above, below))
