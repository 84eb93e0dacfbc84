"""Reads a wiki's two kinds of formula: TeX in a tag, and text in italics, bold and scripts."""

import re

from mathgrep.documents.document import Math
from mathgrep.documents.readers.escaping import math_latex, with_primes
from mathgrep.documents.readers.wikitext.marks import CODE, GAP, LOST_LINE, MARK, Stash, unescaped

TAGS = ("math", "chem", "ce")
_MATHML = re.compile(r"\s*<(?:semantics|m[a-z]+)[\s>].*</", re.DOTALL)
_PERCENT = re.compile(r"(?<!\\)%")

_GROUPS = {
    "sub": "_{",
    "sup": "^{",
    "b": r"\mathbf{",
    "frac": r"\frac{",
    **{name: f"\\{name}{{" for name in ("overline", "vec", "mathbb", "mathcal")},
}
_TAGS = {
    **{f"<{name}>": opener for name, opener in _GROUPS.items()},
    **{f"</{name}>": "}" for name in (*_GROUPS, "sqrt")},
    **{f"<{slash}{name}>": "" for name in ("i", "var", "big", "small") for slash in ("", "/")},
    "<over>/": "}{",
    "<sqrt><index></index>√": r"\sqrt{",
    "<sqrt><index>": r"\sqrt[",
    "</index>√": "]{",
}
_MARKUP = re.compile(
    rf"({'|'.join(map(re.escape, _TAGS))}|</?[a-zA-Z]++(?:[\s/][^<>]*+)?>|''+|{MARK.pattern})"
)
_EMPTY_SCRIPT = re.compile(r"<(su[bp])></\1>")
_ODD_BOLD = re.compile(r"(?<=[^'])'''(?!')")
_NAME = re.compile(r"(?<![\\a-zA-Z])[a-zA-Z]{2,}")
ITALIC, BOLD, BOTH = 2, 3, 5
"""The number of apostrophes that toggles italics, bold, or both."""


def tagged(tag: str, content: str, line: int) -> Math:
    source = content.replace(LOST_LINE, "\n")
    if tag != "math":
        return Math(rf"\ce{{{source.strip()}}}" if source.strip() else "", line=line)
    if _MATHML.match(source):
        return Math(f"<math>{source}</math>", "mathml", line)
    # In a wiki's TeX, % is a percent sign. Before a newline, the parser would see a comment.
    return Math(_PERCENT.sub(r"\\%", source) if "\n" in source else source, line=line)


def typeset(text: str, stash: Stash) -> str | None:
    """Converts text such as `''x''<sup>2</sup>` to LaTeX, or returns None if that loses some."""
    if GAP in text or CODE in text:
        return None
    text = _EMPTY_SCRIPT.sub("", text.replace(LOST_LINE, " "))
    if text.count("'''") % 2:  # With an odd count, one ''' is a prime that ends italics.
        text = _ODD_BOLD.sub("′''", text, count=1)
    has_italics, italic, bold = "''" in text, False, False
    latex, pieces = [], _MARKUP.split(text)
    for words, markup, number in zip(
        pieces[::3], [*pieces[1::3], ""], [*pieces[2::3], None], strict=True
    ):
        symbols = math_latex(unescaped(words))
        # Where variables are in italics, upright letters in a row spell a name.
        latex.append(
            _NAME.sub(r"\\mathrm{\g<0>}", symbols) if has_italics and not italic else symbols
        )
        if markup.startswith("''"):
            italic ^= len(markup) == ITALIC or len(markup) >= BOTH
            if len(markup) >= BOLD:
                bold = not bold
                latex.append(_TAGS["<b>" if bold else "</b>"])
        elif number and isinstance(inner := stash[int(number)], Math):
            latex.append(f"{{{inner.source}}}")
        elif markup in _TAGS:
            latex.append(_TAGS[markup])
        elif markup:
            return None
    source = with_primes("".join(latex)).strip()
    is_balanced = source.count("{") - source.count(r"\{") == source.count("}") - source.count(r"\}")
    return source if is_balanced and source.strip(".,;:") else None
