"""Finds the formulas in running text, and leaves prices and other dollars as prose."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mathgrep.documents.document import Notation
from mathgrep.formula.tex import CLOSERS
from mathgrep.runtime.regexes import regex

_ENVIRONMENT = r"""
    (?: equation | math | displaymath | eqnarray | IEEEeqnarray | multline | dmath | split | CD
      | (?:fl)?align | x{0,2}alignat | aligned(?:at)? | gather(?:ed)? | subequations
      | array | [pbBvV]?(?:small)?matrix | d?r?cases | (?:sub)?numcases ) \*?
"""
_OPENER = regex(
    rf"""
    \\[\\$] | \$\$? | \\[(\[]
    | \\begin[ ]?\{{ (?P<environment> {_ENVIRONMENT} ) \}}
    | < (?P<tag> (?:m:|mml:|mathml:)? math ) (?=[\s>])
    """,
    re.VERBOSE,
)
_INLINE = ("$", r"\(")
_BLOCK_MATHML = regex(r"""<[^<>]*?\sdisplay\s*=\s*["']?block""")

# Only three levels of braces are matched, so an unclosed brace is rescanned only a few times.
_GROUP = r"\{(?:[^{}\\]++|\\.|\{(?:[^{}\\]++|\\.|\{[^{}]*+\})*+\})*+\}"
# Matches what can end a formula, and the text commands and groups whose dollars cannot end it.
_INSIDE = regex(
    rf"""
    (?: \\(?:text[a-z]*+|[fhm]box)\s*+ | (?=\{{[^{{}}$\n]*+\$) ) {_GROUP}
    | \\[\\$(){{\[\]] | \$ | \\(?:begin|end)[ ]?\{{[A-Za-z*]++\}}
    | \n(?:[ \t>]*+\n)++  # Blank lines, also in a quotation.
    """,
    re.VERBOSE,
)
_CJK = r"[\u3000-\u9fff]"
_SENTENCE = regex(rf"[^\\$\n]*?(?:(?:\b[^\W\d_]{{2,}}+,? ){{2}}[^\W\d_]{{2}}|{_CJK})|#+ ")
_REST_OF_LINE = regex(r"[ \t.,;]*+(?:$|[({])", re.MULTILINE)

_TEX = regex(r"\\[a-zA-Z]|\^|_\{")
_AMOUNT = r"[ ]?[-−]?\.?\d"
_NAME = r"(?: [A-Z][A-Z\d_]+ | [a-z_]\w{2} | [{(][A-Za-z_]{2} )"
_WORD = rf"(?: [ ][^\W\d_]{{2,}}+[ ,.] | {_CJK} )"
_WORDS = rf"(?: (?: [ ][^\W\d_]{{3,}}+ ){{2}} [ ,.] | {_CJK} )"
_END_OF_EMPHASIS = r"(?: [.,]? (?: [*_]{1,3}+ | ~~ | </[a-z]++> ) )"
_NOT_FORMULAS = (
    # Each row has patterns for the text before the first dollar, between the two, and after them.
    ("", r"\s*", ""),
    ("", rf"{_AMOUNT} .* (?: [-–—/,;:(~|>] | [A-Z]{{2}} | {_CJK} )", _AMOUNT),  # $5-$10
    ("", r"\.?\d .* [\s(]", r"[^\s,.;:)]"),  # $5 or $x$
    ("", rf"(?={_AMOUNT}) (?=.*{_WORD}) .* [\s(]", ""),  # $5 a day, paid in $.
    (r"[A-Z]", rf"{_AMOUNT} .* \s [A-Z]{{1,3}}", _AMOUNT),  # R$ 5 and R$ 6
    (r"\d[ ]?", rf"(?: [-–/,.;)] | (?={_WORD}) ) .* \d[ ]?", r"(?!\w)"),  # 5$ or 6$
    (r"\d[ ]?", rf"{_END_OF_EMPHASIS} [\s,.;:)] .* \d[ ]?", r"(?!\w)"),  # **5$** or **6$**
    ("", rf"{_AMOUNT} [\d.,]*+ {_END_OF_EMPHASIS} [\s,.;:)] .*", _AMOUNT),  # **$5** or **$6**
    (r"\d", rf"{_END_OF_EMPHASIS}? (?: [\s,.;:!?)/] .* )? [\s(]", r"[^\s,.;:)]"),  # 5$, or $x$
    (r"\d[ ]?", rf"{_END_OF_EMPHASIS}? (?: [,.;:!?)] {_WORD} | {_WORDS} ) .*", ""),  # 5 $; so $ x $
    ("", rf"{_NAME} .* [\s/:;,=(\"'._-]", _NAME),  # $HOME/$USER
    (r"\w", r"[A-Za-z_]\w (?=.*[\s,~]) .* \w", r"[A-Za-z_]\w"),  # table$left and table$right
    (r"\(", r"\) .+", ""),  # Price ($) and cost ($)
    (r"[\"'“‘]", r"[\"'”’] [\s,.] .*", ""),  # Type "$" or "$$"
    ("", rf"(?=[ ,.]) (?=.*{_WORD}) .* [\s(]", r"[\w\\]"),  # in $ for each $x$
    ("", r".* \n[ ]*+ (?: [*\#]++ | \d++\. | -(?=[ ][^\W\d_]{3}) ) [ ] .*", ""),  # Two list items.
)
_PROSE = regex(
    "|".join(
        rf"[^\0]*? {before} \0 (?:{between}) \0 {after}" for before, between, after in _NOT_FORMULAS
    ),
    re.VERBOSE | re.DOTALL,
)
_CONTEXT_CHARACTERS = 3
"""How many characters on either side are used to decide whether two dollars delimit a formula."""
_LONGEST_PLAIN_FORMULA = 500
"""A longer text between two dollars is taken for prose, unless it has a sign of TeX."""


class Delimited(NamedTuple):
    """The place of a formula in a text. `start` and `end` include its delimiters."""

    start: int
    end: int
    source: str
    """The formula without delimiters. A bare environment keeps its `\\begin` and `\\end`."""
    notation: Notation = "latex"
    display: bool = False


def formulas_in(text: str) -> Iterator[Delimited]:
    position = 0
    # This avoids searching the same text twice for a closer that is not there.
    unclosed_until: dict[str, int] = {}
    while opening := _OPENER.search(text, position):
        start, position = opening.span()
        opener, tag, environment = opening[0], opening["tag"], opening["environment"]
        closer = f"</{tag}>" if tag else CLOSERS.get(opener)
        if environment:
            closer = opener.replace("begin", "end")
        if not closer or start < unclosed_until.get(opener, 0):
            continue
        if tag:
            stop = text.find(closer, position) % (len(text) + 1)
        else:
            stop = _end_of_tex(text, position, opener, closer)
        end = stop + len(closer)
        if not text.startswith(closer, stop) or (opener == "$" and _is_prose(text, start, stop)):
            unclosed_until[opener] = stop
        else:
            source = text[start:end] if tag or environment else text[position:stop].strip()
            is_inline = opener in _INLINE or environment == "math"
            display = bool(_BLOCK_MATHML.match(source)) if tag else not is_inline
            yield Delimited(start, end, source, "mathml" if tag else "latex", display)
            position = end


def _end_of_tex(text: str, position: int, opener: str, closer: str) -> int:
    """Returns the position of the closer or, if it is missing, where the formula has to end."""
    depth = 0
    gap = None
    for token in _INSIDE.finditer(text, position):
        at = token.start()
        if text[at] == "\n":
            # TeX allows no blank line in a formula, but people leave them in displayed ones.
            if opener in _INLINE or _SENTENCE.match(text, token.end()):
                return at
            gap = at
        elif text.startswith(closer, at):
            if gap and closer == "$$" and not _REST_OF_LINE.match(text, at + len(closer)):
                return gap  # These dollars open the next formula.
            if not depth:
                return at
            depth -= 1
        elif token[0] == opener:
            if opener in CLOSERS:
                return at
            depth += 1
    return len(text)


def _is_prose(text: str, first: int, second: int) -> bool:
    """Whether two dollars are currency signs or the like, and not one formula's delimiters."""
    between = text[first + 1 : second]
    if _TEX.search(between):
        return False
    if len(between) > _LONGEST_PLAIN_FORMULA:
        return True
    before, after = (
        text[max(first - _CONTEXT_CHARACTERS, 0) : first],
        text[second + 1 : second + 1 + _CONTEXT_CHARACTERS],
    )
    return bool(_PROSE.match(f"{before}\0{between}\0{after}"))
