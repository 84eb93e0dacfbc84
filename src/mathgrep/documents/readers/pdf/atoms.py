"""Arranges the symbols of one row as TeX's atoms, each a nucleus with its scripts."""

from collections.abc import Sequence
from itertools import pairwise

from msgspec import Struct

from mathgrep.documents.readers.pdf.symbols import AXIS, OPERATORS, SCRIPT, Kind, Symbol, by_left
from mathgrep.formula.notation.symbols import LIMITS

_FEWEST_WORDS = 3


class Atom(Struct, eq=False, gc=False):
    nucleus: Symbol
    left: float
    right: float
    scripts: Sequence[Symbol] = ()
    """Its subscript and superscript."""
    before: Sequence[Symbol] = ()
    """The scripts on its left."""
    under: Sequence[Symbol] = ()
    over: Sequence[Symbol] = ()

    def symbols(self) -> list[Symbol]:
        return [*self.before, self.nucleus, *self.under, *self.over, *self.scripts]


def reference_of(symbols: Sequence[Symbol]) -> Symbol:
    """The symbol that shows where a row's baseline is."""
    if len(symbols) == 1:
        return symbols[0]
    if len(symbols) > _FEWEST_WORDS:  # Prose has the baseline of its words, not of a leading mark.
        words = [one for one in symbols if one.is_prose]
        if len(words) >= _FEWEST_WORDS and 3 * len(words) > len(symbols):
            return sorted(words, key=lambda one: one.baseline)[len(words) // 2]
    size = max([one.size for one in symbols if not one.is_centred], default=0) * 0.95
    full = [one for one in symbols if one.is_centred or one.size >= size]
    first = min(full, key=by_left)
    if not first.is_centred:
        return first
    level = (o for o in full if not o.is_centred and abs(o.axis - first.axis) < 0.07 * o.size)
    return next(level, first)


def atoms_of(symbols: Sequence[Symbol]) -> list[Atom]:
    ordered = sorted(symbols, key=by_left)
    reference = reference_of(ordered)
    size, axis = reference.size, reference.axis
    if reference.is_centred:
        size = max([one.size for one in ordered if abs(one.axis - axis) < 0.12 * one.size])
    baseline, small, tolerance = axis + AXIS * size, SCRIPT * size, 0.1 * size
    atoms: list[Atom] = []
    others: list[Symbol] = []
    for one in ordered:
        if one.is_centred:
            is_level = abs(one.axis - axis) < 1.3 * tolerance and (
                one.size > 0.6 * size or not others or others[-1].right < one.left - tolerance
            )
        elif one.size >= small:
            is_level = abs(one.baseline - baseline) < (2.5 if size > 7 else 1.2) * tolerance
        else:
            follows_script = others and others[-1].right > one.left - 3 * tolerance
            limit = (0.03 * (one.size > 0.65 * size) if follows_script else 0.25) * tolerance
            is_level = abs(one.baseline - baseline) < limit
        if is_level:
            atoms.append(Atom(one, one.left, one.right))
        else:
            others.append(one)
    if others and not atoms:
        return [Atom(one, one.left, one.right) for one in ordered]
    if others:
        _join_names(atoms)
        _attach_scripts(atoms, _attach_limits(atoms, others), size)
    return atoms


def _join_names(atoms: list[Atom]) -> None:
    """Makes one nucleus of a name such as "lim sup", since a limit is centred under the whole."""
    for at in range(len(atoms) - 1, 0, -1):
        first, second = atoms[at - 1].nucleus, atoms[at].nucleus
        if first.text in ("lim", "arg") and first.text + second.text in LIMITS:
            first.text += second.text
            first.cover(second)
            atoms[at - 1].right = atoms.pop(at).right


def _attach_limits(atoms: list[Atom], others: list[Symbol]) -> list[Symbol]:
    """Gives each atom what stands under and over it, and returns the remaining symbols."""
    at = 0
    hosts: dict[Atom, None] = {}
    for one in others:
        while at + 1 < len(atoms) and atoms[at].right < one.left:
            at += 1
        for atom in atoms[at : at + 3]:
            nucleus = atom.nucleus
            overlap = min(one.right, nucleus.right) - max(one.left, nucleus.left)
            if overlap > 0.5 * min(one.right - one.left, nucleus.right - nucleus.left):
                hosts[atom] = None
    for atom in sorted(hosts, key=lambda atom: atom.nucleus.kind not in (Kind.LARGE, Kind.WORD)):
        nucleus = atom.nucleus
        slack = (0.3 if nucleus.kind == Kind.RELATION else 0.12) * nucleus.size
        under = [
            one for one in others if one.top > nucleus.bottom - slack and one.axis > nucleus.axis
        ]
        over = [
            one for one in others if one.bottom < nucleus.top + slack and one.axis < nucleus.axis
        ]
        atom.under, atom.over = centred_on(under, nucleus), centred_on(over, nucleus)
        if limits := {*atom.under, *atom.over}:
            others = [one for one in others if one not in limits]
            atom.left = min(atom.left, *[one.left for one in limits])
            atom.right = max(atom.right, *[one.right for one in limits])
    return others


def centred_on(candidates: list[Symbol], nucleus: Symbol) -> list[Symbol]:
    """The longest stretch of the candidates that has no wide gap and is centred on the nucleus."""
    size, middle = nucleus.size, nucleus.middle
    groups: list[list[Symbol]] = []
    ends: list[float] = []
    for one in candidates:
        if groups and one.left < ends[-1] + 0.1 * size:
            groups[-1].append(one)
            ends[-1] = max(ends[-1], one.right)
        else:
            groups.append([one])
            ends.append(one.right)
    over = [
        i for i, end in enumerate(ends) if end > nucleus.left and groups[i][0].left < nucleus.right
    ]
    if not over:
        return []
    first, last = over[0], over[-1]
    best: list[Symbol] = []
    tolerance = (0.5 if nucleus.text in "∫∮" else 0.25) * size
    while True:
        offset = (groups[first][0].left + ends[last]) / 2 - middle
        if abs(offset) < tolerance:
            best = [one for group in groups[first : last + 1] for one in group]
            tolerance = min(tolerance, abs(offset) + 0.04 * size)
        if offset > 0 and first and groups[first][0].left - ends[first - 1] < 0.6 * size:
            first -= 1
        elif (
            offset <= 0
            and last + 1 < len(ends)
            and groups[last + 1][0].left - ends[last] < 0.6 * size
        ):
            last += 1
        else:
            return best


def _attach_scripts(atoms: list[Atom], scripts: list[Symbol], size: float) -> None:
    at, is_before = -1, False
    for one in scripts:
        while at + 1 < len(atoms) and atoms[at + 1].nucleus.left < one.left + 0.05 * size:
            at, is_before = at + 1, False
        if at >= 0 and not is_before and at + 1 < len(atoms):
            gap = one.left - atoms[at].right
            kind = atoms[at].nucleus.kind
            widest = 0.45 if atoms[at].scripts else 0.11 if kind in OPERATORS else 0.2
            is_before = gap > widest * size or kind is Kind.OPEN
        if at + 1 == len(atoms) and one.left > atoms[at].right + size:
            atoms.append(Atom(one, one.left, one.right))
            at += 1
        elif at < 0 or is_before:
            atom = atoms[at + 1]
            atom.before, atom.left = [*atom.before, one], min(atom.left, one.left)
        else:
            atom = atoms[at]
            atom.scripts, atom.right = (
                [*atom.scripts, one],
                max(atom.right, one.right + 0.05 * size),
            )


def lower_and_upper(
    scripts: Sequence[Symbol], nucleus: Symbol
) -> tuple[list[Symbol], list[Symbol]]:
    """Splits an atom's scripts into its subscript and its superscript."""
    lower: list[Symbol] = []
    upper: list[Symbol] = []
    full = max([one.size for one in scripts if not one.is_centred], default=0) * SCRIPT
    for one in scripts:
        side = upper if one.axis < nucleus.axis else lower
        if one.size < full and not one.is_centred and (lower or upper):
            # A script of a script belongs to the one that it follows most closely.
            side = min(filter(None, (lower, upper)), key=lambda row: _distance(row, one))
        side.append(one)
    return lower, upper


def _distance(row: list[Symbol], one: Symbol) -> float:
    return abs(row[0].axis - one.axis) + max(0, one.left - max([other.right for other in row]))


def rows_of(symbols: Sequence[Symbol]) -> list[list[Symbol]]:
    """Splits symbols into the rows that stand one under another."""
    rows: list[list[Symbol]] = []
    reached = 0.0
    for top, bottom, one in sorted([(*one.body(), one) for one in symbols], key=lambda s: s[0]):
        if rows and top < reached:
            rows[-1].append(one)
            reached = max(reached, bottom)
        else:
            rows.append([one])
            reached = bottom
    sizes = [max([one.size for one in row]) for row in rows]
    for at in range(len(rows) - 1, -1, -1):
        if (
            len(rows) > 1
            and sizes[at] < SCRIPT * max(sizes)
            and not any(o.is_centred for o in rows[at])
        ):
            gaps = [
                b[0].top - max(o.bottom for o in a)
                for a, b in pairwise(rows[max(0, at - 1) : at + 2])
            ]
            goes_down = at == 0 or (len(gaps) == 2 and gaps[1] < gaps[0])
            rows[at + 1 if goes_down else at - 1] += rows[at]
            del rows[at], sizes[at]
    return rows
