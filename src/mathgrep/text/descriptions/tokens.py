"""Splits passages into words, signs and formulas, and records each token's own features."""

import re
import struct
from collections.abc import Iterable
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from mathgrep.documents.document import Math, Passage
from mathgrep.formula import reading
from mathgrep.text.descriptions.vocabulary import CLOSED, ORDINAL_ENDINGS, Tag

Records = NDArray[np.void]
"""A structured array whose fields are all 32-bit integers."""


class Shape(IntEnum):
    PLAIN = 0
    CAPITALISED = 1
    COMPOUND = 2
    ATTACHED = 3
    """A token that is attached to the one before it, such as "-module" or "th"."""
    FINAL = 4
    """A formula that holds its sentence's full stop."""


_FIELDS = "tag", "shape", "word", "ending2", "ending3", "ending4", "initial", "identity"
TOKEN = np.dtype([(name, np.int32) for name in _FIELDS])
_ROW = struct.Struct(f"{len(_FIELDS)}i")
MARGIN = 3
"""This many breaks pad each end, so that reading a token's neighbours needs no bounds check."""
_BREAK = ""
_CACHE_SIZE = 1 << 15

# Hyphens may have spaces around them, as they do in text that was split into tokens before.
_TOKEN = re.compile(
    r"""\ ?(?: (?:i\.\ ?e|e\.\ ?g|cf|resp|[EF](?:qs?|igs?))\. | \d+\.\d+ | ['’]s\b
             | (?:-\ ?)?\w+(?:\ ?[-–]\ ?\w+)* | \S )""",
    re.VERBOSE,
)
_MARKUP = re.compile(
    r"\\(?:cite[a-z]{0,5}|[a-zC]{0,4}ref|label|begin|end)\{[^{}]*\}|\\ ?[a-zA-Z]+|[{}~]"
)
"""Matches the LaTeX markup that remains in text that was read as plain."""
_FORMULA_MARKUP = re.compile(
    r"<annotation[^<]*|</?(?:\w+:)?(?:m[a-z]+|semantics|annotation)[^<>]*>"
    r"|\\(?:math[a-z]+|bm|bold[a-z]*|text[a-z]*|operatorname|rm|bf"
    r"|cal|left|right|hat|bar|tilde|vec|overline|wide[a-z]+|[,;! ])|\s"
)
_FULL_STOP = re.compile(r"(?<!\\right)(?<!\.)\.(?:[\s}]|</[\w:]+>)*$")
_SCRIPTS = re.compile(r"[_^](?:\{[^{}]*\}|\\[a-zA-Z]+|.)|[{}']")
_NAME = r"(?:\\[a-zA-Z]+|[^\W\d]{1,3})"
_KINDS = {
    "number": r"[-+−]?[\d.,]+",
    "symbol": rf"{_NAME}[.,]?$",
    "list": rf"{_NAME},",
    "member": rf"{_NAME}(?:\\in(?!t)|\\subset|[∈⊂])",
    "map": rf"{_NAME}(?::(?!=)|\\colon|\\to)",
    "value": rf"{_NAME}=[-\d]",
    "definition": rf"{_NAME}(?:\([^()]*\))?(?::?=|\\equiv)",
    "application": rf"{_NAME}\([^()]*\)$",
    "equation": r".*=",
    "relation": r".*(?:[<>≤≥≈]|\\(?:[lg]e|in(?![tf])|sim|approx|ne|subset|to|rightarrow))",
    "tuple": r"\\?[(\[]",
    "expression": "",
}
_KIND = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in _KINDS.items()))
_HEAD, _TAIL = 600, 100
"""How much of a source's start is read for its kind, and of its end for a full stop."""
_LONG_FORMULA = 30


class Tokens(NamedTuple):
    written: list[str]
    """Each token's text, with the space before it if there is one."""
    rows: Records
    formulas: dict[int, Math]
    """The formulas by token position, in reading order."""

    def text(self, first: int, last: int) -> str:
        words = self.written[first : last + 1]
        for at in range(first, last + 1):
            math = self.formulas.get(at)
            # People can read LaTeX, but not MathML or the author's macros.
            if math and (math.notation == "mathml" or math.expanded):
                latex = math.expanded or math.source
                if math.notation == "mathml":
                    latex = reading.parse(latex, math.notation).latex
                words[at - first] = words[at - first].replace(math.source, latex)
        return "".join(words).lstrip()


def tokenise(passages: Iterable[Passage]) -> Tokens:
    written = [_BREAK] * MARGIN
    formulas = {}
    for passage in passages:
        space = " "
        for part in passage.parts:
            if isinstance(part, str):
                if "\\" in part or "{" in part or "}" in part or "~" in part:
                    part = _MARKUP.sub(" ", part)
                if not part.isprintable():
                    part = re.sub(r"\s", " ", part)
                written += _TOKEN.findall(part)
                space = " " if part.endswith(" ") else ""
            else:
                formulas[len(written)] = part
                written.append(f"{space}${part.source}$")
        written.append(_BREAK)
    written += [_BREAK] * MARGIN
    return Tokens(written, np.frombuffer(bytearray().join(map(_row, written)), TOKEN), formulas)


@lru_cache(_CACHE_SIZE)
def _row(written: str) -> bytes:
    text = written.lstrip()
    if len(text) > 1 and text[0] == "$":
        return _formula_row(text[1:-1])
    word = text.lower().replace(" ", "").replace("–", "-")
    last = word.rpartition("-")[2] or word
    shape = Shape.CAPITALISED if text[:1].isupper() else Shape.PLAIN
    if last != word or word in ORDINAL_ENDINGS:
        attached = word[0] == "-" or word in ORDINAL_ENDINGS
        shape = Shape.ATTACHED if attached else Shape.COMPOUND
    if word in CLOSED or not word:
        tag = CLOSED.get(word, Tag.BREAK)
    elif last[0].isdigit():
        tag, last = Tag.NUMBER, "0"
    else:
        tag = Tag.OPEN if last[0].isalpha() else Tag.SIGN
    # The tagger knows a neighbour by its endings, so a function word fills these fields whole.
    endings = (_hash(last[-length:] if tag == Tag.OPEN else last) for length in (2, 3, 4))
    return _ROW.pack(tag, shape, _hash(last), *endings, _hash(word[:1]), 0)


def _formula_row(source: str) -> bytes:
    """Packs a formula's token. Its `word` is its kind, and its `initial` is its first letter."""
    bare = _SCRIPTS.sub("", _FORMULA_MARKUP.sub("", source[:_HEAD]))
    match = _KIND.match(bare)
    kind = _hash(f"${match and match.lastgroup}{len(bare) > _LONG_FORMULA}")
    final = _FULL_STOP.search(source[-_TAIL:])
    shape = Shape.FINAL if final else Shape.PLAIN
    initial = _hash(bare.lstrip("\\")[:1].lower())
    return _ROW.pack(Tag.MATH, shape, kind, 0, 0, 0, initial, _hash(source))


def _hash(text: str) -> int:
    return crc32(text.encode(errors="replace")) >> 1
