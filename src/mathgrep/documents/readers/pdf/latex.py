"""Writes the LaTeX of a formula's symbols."""

import re
from collections.abc import Iterator, Sequence

from mathgrep.documents.readers.pdf.atoms import Atom, atoms_of, lower_and_upper, rows_of
from mathgrep.documents.readers.pdf.matrices import with_matrices
from mathgrep.documents.readers.pdf.spelling import escaped, is_operator_name, joined, spelled
from mathgrep.documents.readers.pdf.symbols import OPERATORS, Kind, Symbol

WORD_SPACE = 0.2
"""A gap of more ems than this is wider than TeX's thin space."""
QUAD = 0.9
_PRIMES = re.compile(r"(?:\\prime ?)+")
_OPERANDS = Kind.VARIABLE, Kind.NUMBER, Kind.WORD, Kind.COMPOUND, Kind.SIGN


def latex_of(symbols: Sequence[Symbol]) -> str:
    if len(symbols) < 2:
        return _symbol(symbols[0]) if symbols else ""
    return written(atoms_of(with_matrices(symbols, latex_of)))


def written(atoms: Sequence[Atom]) -> str:
    return (
        joined(_parts(atoms))
        .replace(": = ", " := ")
        .replace(" = :", " =: ")
        .replace("  ", " ")
        .strip()
    )


def gap_between(first: Atom, second: Atom) -> float:
    """The gap in ems."""
    one = first.nucleus
    size, other = one.size, second.nucleus.size
    gap = (second.left - first.right) / (size if size > other else other)
    if (
        one.text[-1] == "f"
        and len(one.text) > 1
        and not one.is_variable
        and (one.is_prose or gap > 0.05)
    ):
        return gap + (0.12 if one.font.is_italic else 0.05)  # The letter hangs over its end.
    return gap


def _parts(atoms: Sequence[Atom]) -> Iterator[str]:
    at, sizes = 0, _sizing(atoms) if len(atoms) > 1 else {}
    while at < len(atoms):
        first, atom = at, atoms[at]
        gap = gap_between(atoms[at - 1], atom) if at else 0
        if gap > QUAD and not {atom.nucleus.kind, atoms[at - 1].nucleus.kind} & {*OPERATORS}:
            yield r"\quad "
        elif gap > 0.12 and atom.nucleus.kind == atoms[at - 1].nucleus.kind == Kind.NUMBER:
            yield r"\,"
        if atom.nucleus.text == "(" and (binomial := _small_binomial(atoms[at + 1 : at + 2])):
            yield _scripted(binomial, atoms[at + 1])
            at += 2
            continue
        if _is_word(atom.nucleus):
            while at + 1 < len(atoms) and _continues_text(atoms[at], atoms[at + 1], atom.nucleus):
                at += 1
            nucleus = _words(atoms, first, at)
        else:
            nucleus = sizes.get(at, "") + _symbol(atom.nucleus)
        if atom.before:
            yield "{}" + _scripts(*lower_and_upper(atom.before, atom.nucleus))
        last = atoms[at]
        latex = _scripted(nucleus, last) if last.scripts or last.under or last.over else nucleus
        yield f" {latex} " if atom.nucleus.kind == Kind.RELATION else latex
        at += 1


def _sizing(atoms: Sequence[Atom]) -> dict[int, str]:
    """Gives `\\left` and `\\right` to the indexes of the tall brackets that make pairs."""
    sizes: dict[int, str] = {}
    opened: list[int] = []
    for at in [at for at, atom in enumerate(atoms) if atom.nucleus.is_centred]:
        if atoms[at].nucleus.kind is Kind.OPEN:
            opened.append(at)
        elif atoms[at].nucleus.kind is Kind.CLOSE and opened:
            start, atom = opened.pop(), atoms[at]
            if not (atom.before or atom.under or atom.over or atoms[start].symbols()[1:]):
                sizes |= {start: r"\left", at: r"\right"}
    return sizes


def _small_binomial(following: Sequence[Atom]) -> str:
    """In a script or a fraction, a binomial's parentheses may be no taller than ordinary ones."""
    if not (following and following[0].nucleus.text == ")" and following[0].before):
        return ""
    lower, upper = lower_and_upper(following[0].before, following[0].nucleus)
    return f"\\binom{{{latex_of(upper)}}}{{{latex_of(lower)}}}" if lower and upper else ""


def _is_word(symbol: Symbol) -> bool:
    return symbol.kind <= Kind.IDEOGRAPHS and not symbol.is_variable


def _continues_text(last: Atom, atom: Atom, first: Symbol) -> bool:
    """Whether an atom goes on with the phrase that began with `first`."""
    one, gap = atom.nucleus, gap_between(last, atom)
    if last.scripts or last.under or atom.before or gap > QUAD or one.font is not first.font:
        return False
    if one.text in ("-", "’", "."):
        return gap < 0.1 and len(first.text) + (one.text == ".") > 1
    if not _is_word(one) or gap < 0:
        return _is_word(one)
    is_name = is_operator_name(last.nucleus.text) or is_operator_name(one.text)
    return gap < 0.1 or (gap > 0.18 and not is_name)


def _words(atoms: Sequence[Atom], first: int, last: int) -> str:
    """Writes a name or a phrase. The gaps around it tell which of the two it is."""
    one = atoms[first].nucleus
    text = one.text + "".join(
        " " * (gap_between(atoms[at - 1], atoms[at]) > 0.1) + atoms[at].nucleus.text
        for at in range(first + 1, last + 1)
    )
    if (one.font.is_monospace or one.font.alphabet == "sans-serif") and " " not in text:
        return spelled(text, Kind.WORD, one.font, False)
    before = gap_between(atoms[first - 1], atoms[first]) if first else 0
    following = atoms[last + 1] if last + 1 < len(atoms) else None
    after = gap_between(atoms[last], following) if following else 0
    is_close = after < WORD_SPACE + (0.06 if atoms[last].scripts else 0)
    is_spaced = WORD_SPACE < before < QUAD and atoms[first - 1].nucleus.kind not in OPERATORS
    if is_spaced and not (
        following or atoms[last].scripts or one.font.is_bold or one.font.alphabet == "sans-serif"
    ):
        is_close = False  # A last word keeps the space before it.
    if first == last and (len(text) == 1 or is_operator_name(text) or is_close):
        is_applied = following and after > 0.1 and following.nucleus.kind in _OPERANDS
        is_new = len(text) > 1 and not (is_operator_name(text) or one.latex)
        if is_new and (is_applied or atoms[last].under):
            return f"\\operatorname{{{escaped(text)}}}"
        return _symbol(one)
    if first == last and following and following.nucleus.kind in OPERATORS:
        return _symbol(one)
    text = " " * is_spaced + text + " " * (after > WORD_SPACE)
    return f"\\text{{{escaped(text)}}}"


def _scripted(nucleus: str, atom: Atom) -> str:
    one = atom.nucleus
    if atom.under or atom.over:
        under, over = limit_of(atom.under), limit_of(atom.over)
        if one.kind == Kind.LARGE or is_operator_name(one.text) or one.text in ("⏟", "⏞"):
            nucleus += script("_", under) + script("^", over)
        else:
            nucleus = f"\\underset{{{under}}}{{{nucleus}}}" if under else nucleus
            nucleus = f"\\overset{{{over}}}{{{nucleus}}}" if over else nucleus
        nucleus = f"{{{nucleus}}}" if atom.scripts else nucleus
    return nucleus + _scripts(*lower_and_upper(atom.scripts, one)) if atom.scripts else nucleus


def limit_of(symbols: Sequence[Symbol]) -> str:
    rows = [latex_of(row) for row in rows_of(symbols)]
    return "\\substack{" + r" \\ ".join(rows) + "}" if len(rows) > 1 else "".join(rows)


def _scripts(lower: list[Symbol], upper: list[Symbol]) -> str:
    if not upper:
        return script("_", latex_of(lower))
    above = latex_of(upper)
    if _PRIMES.fullmatch(above):
        return "'" * above.count("\\") + script("_", latex_of(lower))
    return script("_", latex_of(lower)) + script("^", above)


def script(mark: str, latex: str) -> str:
    latex = re.sub(r" ?([=<>]) ?", r"\1", latex) if " " in latex else latex
    return latex and (mark + latex if len(latex) == 1 and latex.isalnum() else f"{mark}{{{latex}}}")


def _symbol(one: Symbol) -> str:
    return one.latex or spelled(one.text, one.kind, one.font, one.is_variable)
