"""Compares two expressions by their values."""

from cmath import isclose

from mathgrep.matching.equivalence import domains, points
from mathgrep.matching.equivalence.arithmetic import FLOATS, UNDEFINED, evaluate
from mathgrep.matching.equivalence.conventions import IMAGINARY
from mathgrep.matching.equivalence.expressions import Expression, variables
from mathgrep.matching.equivalence.fingerprints import plainly_differ
from mathgrep.matching.equivalence.points import Point
from mathgrep.matching.equivalence.reasons import ORDINALS, Verdict, Wording, amounts
from mathgrep.matching.equivalence.sampling import Trial, values_at


def compare_values(a: Expression, b: Expression, wording: Wording | None) -> Verdict:
    """Without `wording`, no work is spent on a reason, or on telling False from None."""
    if a == b:
        return Verdict(True, "They are the same calculation.")
    if not wording and plainly_differ(a, b):
        return Verdict(None, "")
    trial = Trial(a, b)
    equal = trial.equal()
    if not wording:
        return Verdict(equal, "")
    if equal:
        return Verdict(True, _agreement(trial, wording))
    if not trial.witness:
        return Verdict(None, "Too few points were found at which both have a value.")
    if equal is None:
        where = wording.point(trial.witness)
        return Verdict(None, f"They differ at {where}, but not at the whole numbers tried.")
    if (units := IMAGINARY.intersection(trial.names)) and not _differ_if_imaginary(trial):
        return Verdict(None, f"The answer depends on whether {min(units)} is the imaginary unit.")
    plain = points.plain_point(trial.names), *points.whole_points(trial.names, counters_only=False)
    return Verdict(False, _difference(trial, trial.differ_among(plain) or trial.witness, wording))


def has_imaginary_corner(expression: Expression) -> bool:
    """Whether a corner depends on i or j. A real identity may then fail if those are imaginary."""
    return any(IMAGINARY & variables(edge) for edge in points.corners(expression)[0])


def _differ_if_imaginary(trial: Trial) -> bool:
    if not trial.witness or has_imaginary_corner(trial.a) or has_imaginary_corner(trial.b):
        return False
    values = trial.witness.values
    for imaginary in "i", "j", "ij":
        point = {name: 1j if name in {*imaginary} else float(x) for name, x in values.items()}
        try:
            a, b = (evaluate(one, FLOATS, point) for one in (trial.a, trial.b))
        except UNDEFINED:
            return False
        if isclose(a, b, rel_tol=1e-9, abs_tol=1e-9):
            return False
    return not IMAGINARY.issubset(values)  # Together they may be quaternions or unit vectors.


def _agreement(trial: Trial, wording: Wording) -> str:
    if not trial.names:
        return "They have the same value."
    for point, is_first in domains.gaps(trial.a, trial.b, trial.names):
        which, where = ORDINALS[not is_first], wording.point(point)
        return f"They are equal where both are defined, but only the {which} is defined at {where}."
    return "They have the same value at every point tried."


def _difference(trial: Trial, point: Point, wording: Wording) -> str:
    (a, b), arithmetic = values_at((trial.a, point), (trial.b, point))
    return wording.at(point, amounts(arithmetic.exactly(a), arithmetic.exactly(b)))
