"""Cuts the text of an exercise into words, mathematics and blanks, and derives its formula."""

import re
from collections.abc import Iterator, Sequence

from mathgrep import formula
from mathgrep.exercises.exercise import Exercise, Piece
from mathgrep.exercises.notation import read_bare, read_delimited
from mathgrep.exercises.stretches import Stretch, stretches
from mathgrep.formula import Formula
from mathgrep.matching.algebra.tasks import asked_task

_NOTHING = formula.parse("")
_RELATIONS = frozenset("=<>≤≥")
_AWAITS_ANSWER = re.compile(r"=\s*+(?:\?|□|\\square|\\[lc]?dots|…|\.\.\.)?\s*+$")
_SYMBOL = re.compile(r"[a-zA-Z]|\\[a-z]+|[\d.]+")
_GIVEN_VALUE = re.compile(r"(?:[a-zA-Z]|\\[a-z]+) ?(?:=|\\neq?) ?-?[\d./{},]+")
_RANGE = re.compile(
    r"[-\d.]+ ?(?:<|\\leq?) ?(?:[a-z]|\\theta) ?(?:<|\\le).*|[a-z] ?(?:>|\\geq?) ?0"
)
_LETTER = re.compile(r"\\[a-zA-Z]+|([a-z](?:_\w)?)")
_BETWEEN_EQUATIONS = re.compile(
    r"[\s,;{&•]*+(?:\(?\w{1,3}[.):]\s*+){0,2}(?!at|if|for|s[ie]|bei|für)[^\W\d_]{0,3}[\s{]*+"
)
_COEFFICIENT = re.compile(r"(?<![\d.^_/}])(\d+)/(\d++)(?=[a-z(]|\\(?:pi|sqrt|theta))")
_UNKNOWN_DIVISOR = re.compile(r"/\(?[a-z]")
_NAME = re.compile(r"[A-Z](?:\([a-z]\))? ?=(?=[^=]*$)")
_REWRITING = "expanding", "factoring", "simplifying", "evaluating"
_OPEN_END = re.compile(r"(?:[-+=<>/]|\\(?:times|div|cdot|[lg]eq?))$")
_OPEN_START = re.compile(r"[-+=<>/]|\\(?:times|div|cdot|[lg]eq?)\b")


def exercise_of(
    text: str, id: str = "", instruction: str | None = None, heading: str | None = None
) -> Exercise:
    """Reads a text as one exercise. It has no number before it."""
    pieces = pieces_of(text)
    main = _with_coefficients(_without_name(_main_formula(pieces), text, instruction))
    latex = main.latex if main.code else None
    return Exercise(id, text, instruction, latex, heading, pieces, main)


def pieces_of(text: str) -> tuple[Piece, ...]:
    """The pieces of an exercise, an instruction or a heading."""
    pieces, done = list[Piece](), 0
    for stretch in stretches(text):
        pieces += Piece("words", text[done : stretch.start]), _piece(text, stretch)
        done = stretch.end
    pieces.append(Piece("words", text[done:]))
    return tuple([piece for piece in pieces if piece.text])


def _piece(text: str, stretch: Stretch) -> Piece:
    written, span = text[stretch.start : stretch.end], stretch.delimited
    if stretch.kind == "blank":
        return Piece("blank", written)
    if not span:
        found = read_bare(written)
    elif span.notation == "latex":
        found = read_delimited(span.source)
    else:
        found = formula.parse(span.source, span.notation)
    return Piece("math", written, found) if found.code else Piece("words", written)


def _main_formula(pieces: Sequence[Piece]) -> Formula:
    """The largest formula. A given value or range, as in "when x = 2", counts last."""
    found = [_without_answer(one) for one in _whole_formulas(pieces)]
    if len(pieces) > 1:
        found = [one for one in found if one.tree.children or not _SYMBOL.fullmatch(one.latex)]
    if len(found) < 2:
        return found[0] if found else _NOTHING
    return max(found, key=lambda one: (not _is_given(one.latex), len(one.code)))


def _without_name(one: Formula, text: str, instruction: str | None) -> Formula:
    """Under "Expand", `A = (x + 1)²` only names the expression."""
    name = _NAME.match(one.latex)
    task = name and text.lstrip("$").startswith(name[0][0]) and asked_task(text, instruction)
    is_label = task and task.name in _REWRITING
    return formula.parse(one.latex[name.end() :].strip()) if name and is_label else one


def _with_coefficients(one: Formula) -> Formula:
    """In a school list `2/3x` is two thirds of x, unless a letter alone is a divisor too."""
    latex = _COEFFICIENT.sub(r"\\frac{\1}{\2}", one.latex)
    return one if latex == one.latex or _UNKNOWN_DIVISOR.search(latex) else formula.parse(latex)


def _is_given(latex: str) -> bool:
    return bool(_GIVEN_VALUE.fullmatch(latex) or _RANGE.fullmatch(latex))


def _whole_formulas(pieces: Sequence[Piece]) -> Iterator[Formula]:
    """Joins the equations of a system, and the stretches of a formula that was typed in several."""
    run, joints, between = list[Formula](), list[str](), ""
    for piece in pieces:
        if not piece.formula:
            between += piece.text if piece.kind == "words" else "□"
            continue
        joint = _joint(run[-1], between, piece.formula) if run else ""
        if run and not joint:
            yield _joined(run, joints)
            run, joints = [], []
        run.append(piece.formula)
        joints.append(joint)
        between = ""
    if run:
        yield _joined(run, joints)


def _joint(left: Formula, between: str, right: Formula) -> str:
    if _is_equation(left) and _is_equation(right) and _BETWEEN_EQUATIONS.fullmatch(between):
        return ", " if _are_simultaneous(left, right) else ""
    if between.strip() not in ("", "□") or not (
        _OPEN_END.search(left.latex) or _OPEN_START.match(right.latex)
    ):
        return ""
    return r" \square " if between.strip() else " "


def _are_simultaneous(left: Formula, right: Formula) -> bool:
    """An equation beside its answer or its range is no system, and nor are two given values."""
    if "=" not in (left.tree.label, right.tree.label):
        return True
    unknowns = set(_LETTER.findall(f"{left.latex} {right.latex}")) - {""}
    are_given = _is_given(left.latex) and _is_given(right.latex)
    return left.tree.label == right.tree.label and len(unknowns) > 1 and not are_given


def _is_equation(one: Formula) -> bool:
    return one.tree.label in _RELATIONS and not _AWAITS_ANSWER.search(one.source)


def _joined(run: list[Formula], joints: list[str]) -> Formula:
    if len(run) == 1:
        return run[0]
    return formula.parse("".join(joint + one.latex for joint, one in zip(joints, run, strict=True)))


def _without_answer(one: Formula) -> Formula:
    """`12 × 4 = ?` is sorted as the product that it asks for."""
    end = _AWAITS_ANSWER.search(one.source)
    return formula.parse(one.source[: end.start()].rstrip(), one.notation) if end else one
