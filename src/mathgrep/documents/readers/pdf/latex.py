"""Writes the LaTeX of a formula's symbols."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache

from mathgrep.documents.readers.pdf.atoms import Atom, atoms_of, lower_and_upper, rows_of
from mathgrep.documents.readers.pdf.fonts import Font
from mathgrep.documents.readers.pdf.matrices import with_matrices
from mathgrep.documents.readers.pdf.symbols import Kind, Symbol
from mathgrep.documents.readers.pdf.tables import signs
from mathgrep.documents.readers.pdf.tables.encodings import UNKNOWN
from mathgrep.formula import to_latex
from mathgrep.formula.notation.fonts import FONTS, split_font
from mathgrep.formula.notation.symbols import FUNCTIONS, LIMITS
from mathgrep.formula.parsing.tokens import tokens

WORD_SPACE = 0.2
"""A gap of more ems than this is wider than TeX's thin space."""
_QUAD = 0.9
_SPACE_AFTER_COMMAND = re.compile(r"(\\[a-zA-Z]+)\0(?=[a-zA-Z])")
_PRIMES = re.compile(r"(?:\\prime ?)+")
_OPERANDS = Kind.VARIABLE, Kind.NUMBER, Kind.WORD, Kind.COMPOUND, Kind.SIGN
_OPERATORS = Kind.RELATION, Kind.BINARY
_TEXT_ESCAPES = str.maketrans({sign: "\\" + sign for sign in "_%&#$"})


def latex_of(symbols: Sequence[Symbol]) -> str:
    if len(symbols) < 2:
        return _symbol(symbols[0]) if symbols else ""
    return written(atoms_of(with_matrices(symbols, latex_of)))


def written(atoms: Sequence[Atom]) -> str:
    return _SPACE_AFTER_COMMAND.sub(r"\1 ", "\0".join(_parts(atoms))).replace("\0", "").strip()


def gap_between(first: Atom, second: Atom) -> float:
    """The gap in ems."""
    one = first.nucleus
    gap = (second.left - first.right) / max(one.size, second.nucleus.size)
    if one.text[-1] == "f" and len(one.text) > 1 and not one.is_variable and gap > 0.05:
        return gap + (0.12 if one.font.is_italic else 0.05)  # The letter hangs over its end.
    return gap


def is_operator_name(word: str) -> bool:
    return word in FUNCTIONS or word in LIMITS or word == "mod"


def _parts(atoms: Sequence[Atom]) -> Iterator[str]:
    at = 0
    while at < len(atoms):
        first, atom = at, atoms[at]
        gap = gap_between(atoms[at - 1], atom) if at else 0
        if gap > _QUAD and Kind.RELATION not in (atom.nucleus.kind, atoms[at - 1].nucleus.kind):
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
            nucleus = _symbol(atom.nucleus)
        if atom.before:
            yield "{}" + _scripts(*lower_and_upper(atom.before, atom.nucleus))
        is_spaced = atom.nucleus.kind == Kind.RELATION and atom.nucleus.size > 0
        yield f" {_scripted(nucleus, atoms[at])} " if is_spaced else _scripted(nucleus, atoms[at])
        at += 1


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
    if last.scripts or last.under or atom.before or gap > _QUAD or one.font is not first.font:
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
    before = gap_between(atoms[first - 1], atoms[first]) if first else 0
    following = atoms[last + 1] if last + 1 < len(atoms) else None
    after = gap_between(atoms[last], following) if following else 0
    if first == last and (len(text) == 1 or is_operator_name(text) or after < WORD_SPACE):
        is_applied = following and after > 0.1 and following.nucleus.kind in _OPERANDS
        if len(text) > 1 and (is_applied or atoms[last].under) and not is_operator_name(text):
            return f"\\operatorname{{{text.translate(_TEXT_ESCAPES)}}}"
        return _symbol(one)
    if first == last and following and following.nucleus.kind in _OPERATORS:
        return _symbol(one)
    is_spaced = WORD_SPACE < before < _QUAD and atoms[first - 1].nucleus.kind not in _OPERATORS
    text = " " * is_spaced + text + " " * (after > WORD_SPACE)
    return f"\\text{{{text.translate(_TEXT_ESCAPES)}}}"


def _scripted(nucleus: str, atom: Atom) -> str:
    one = atom.nucleus
    if atom.under or atom.over:
        under, over = _limit(atom.under), _limit(atom.over)
        if one.kind == Kind.LARGE or is_operator_name(one.text) or one.text in ("⏟", "⏞"):
            nucleus += _script("_", under) + _script("^", over)
        else:
            nucleus = f"\\underset{{{under}}}{{{nucleus}}}" if under else nucleus
            nucleus = f"\\overset{{{over}}}{{{nucleus}}}" if over else nucleus
        nucleus = f"{{{nucleus}}}" if atom.scripts else nucleus
    return nucleus + _scripts(*lower_and_upper(atom.scripts, one)) if atom.scripts else nucleus


def _limit(symbols: Sequence[Symbol]) -> str:
    rows = [latex_of(row) for row in rows_of(symbols)]
    return "\\substack{" + r" \\ ".join(rows) + "}" if len(rows) > 1 else "".join(rows)


def _scripts(lower: list[Symbol], upper: list[Symbol]) -> str:
    above = latex_of(upper)
    if _PRIMES.fullmatch(above):
        return "'" * above.count("\\") + _script("_", latex_of(lower))
    return _script("_", latex_of(lower)) + _script("^", above)


def _script(mark: str, latex: str) -> str:
    latex = re.sub(r" ?([=<>]) ?", r"\1", latex) if " " in latex else latex
    return latex and (mark + latex if len(latex) == 1 and latex.isalnum() else f"{mark}{{{latex}}}")


def _symbol(one: Symbol) -> str:
    return one.latex or _spelled(one.text, one.kind, one.font, one.is_variable)


@lru_cache(1 << 12)
def _spelled(text: str, kind: Kind, font: Font, is_variable: bool) -> str:
    if kind == Kind.IDEOGRAPHS:
        plain = unicodedata.normalize("NFKC", text)
        return plain if plain in ",;:()=+" else f"\\text{{{text}}}"
    if kind == Kind.NUMBER:
        is_blackboard = font.alphabet == "double-struck"
        return _letter(text, font) if is_blackboard or not text.isascii() else text
    is_styled = font.is_monospace or font.alphabet == "sans-serif"
    if kind == Kind.WORD and is_styled and text.isascii():
        return f"\\math{'tt' if font.is_monospace else 'sf'}{{{text.translate(_TEXT_ESCAPES)}}}"
    if kind == Kind.VARIABLE or is_variable or (kind == Kind.WORD and len(text) == 1):
        letters = [_letter(letter, font) for letter in text]
        return _SPACE_AFTER_COMMAND.sub(r"\1 ", "\0".join(letters)).replace("\0", "")
    if kind != Kind.WORD:
        return r"\bar{}" if text == "¯" else _sign(text)
    if text in signs.OPERATOR_COMMANDS:
        return "\\" + text
    if is_operator_name(text) and not font.is_bold:
        return r"\bmod" if text == "mod" else f"\\operatorname{{{text}}}"
    command = (
        "text" if not text.isascii()
        else "mathbf" if font.is_bold
        else "mathit" if font.is_italic
        else "mathrm"
    )  # fmt: skip
    return f"\\{command}{{{text.translate(_TEXT_ESCAPES)}}}"


def _letter(letter: str, font: Font) -> str:
    if letter in signs.LATEX:
        plain, variant = letter, ""
    else:
        plain, variant = split_font(letter)
        if "VARIANT" not in (name := unicodedata.name(letter, "")) and "SYMBOL" in name:
            plain = unicodedata.decomposition(letter) and chr(int(unicodedata.decomposition(letter)[-4:], 16)) or plain
    base, *marks = unicodedata.normalize("NFD", plain)
    if marks and not (base.isascii() and all(mark in signs.ACCENT_NAMES for mark in marks)):
        return f"\\text{{{letter}}}"
    latex = base if base.isascii() else _sign(base)
    if not variant and base.isascii() and font.alphabet in FONTS and letter.isascii():
        variant = font.alphabet
    if variant and variant != "bold":
        latex = f"{FONTS[variant][1]}{{{latex}}}"
    elif variant or font.is_bold:
        is_upright = base.isascii() and not font.is_italic and "ITALIC" not in unicodedata.name(letter)
        latex = f"\\{'mathbf' if is_upright else 'boldsymbol'}{{{latex}}}"
    elif font.is_monospace:
        latex = f"\\mathtt{{{latex}}}"
    elif letter.isascii() and font.alphabet == "upright" and not font.is_italic:
        latex = f"\\mathrm{{{latex}}}"
    for mark in marks:
        latex = f"\\{signs.ACCENT_NAMES[mark]}{{{latex}}}"
    return latex


def _sign(text: str) -> str:
    if text in signs.LATEX:
        return signs.LATEX[text]
    if text == UNKNOWN or text in signs.PARTS or unicodedata.category(text[0]) == "Co":
        return signs.UNKNOWN_COMMAND
    return to_latex(tokens(text))
