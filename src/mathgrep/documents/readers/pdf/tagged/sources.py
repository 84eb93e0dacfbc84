"""Makes formulas of the TeX and MathML that a PDF carries, and refuses what is neither."""

import re

from lxml import etree

from mathgrep.documents.document import Math
from mathgrep.documents.readers.alignments import annotated_rows
from mathgrep.documents.readers.delimiters import formulas_in
from mathgrep.documents.readers.markup import Element, name_of, text_of
from mathgrep.documents.readers.standard_tex import is_self_contained

_ANNOUNCEMENT = re.compile(r"^LaTeX formula starts|LaTeX formula ends$")
"""LaTeX puts these words around the source in a formula's /Alt."""
_SIGN_OF_TEX = re.compile(r"\\[a-zA-Z]|[_^]\{")
_TEXT = re.compile(r"\\(?:text[a-z]*|math[a-z]+|mbox|operatorname|begin|end)\*? ?\{[^{}]*\}|\\\w+")
_SPEECH = re.compile(r"[^\W\d_]{4}|[^\W\d_]{2} [^\W\d_]{2}")
_NOTE = re.compile(r"\\(?:label|tag\*?) ?\{[^{}]*\}|\\(?:nonumber|notag)\b")


def from_tex(text: str, *, is_source: bool = False) -> list[Math]:
    """The rows of some TeX. Unless it `is_source`, the text may as well be a description.

    TeX that uses the author's macros gives nothing, since their definitions are not there.
    """
    text = _ANNOUNCEMENT.sub("", text.strip("\0 \r\n\t")).strip()
    whole, display = next(formulas_in(text), None), False
    if whole and whole.notation == "latex" and (whole.start, whole.end) == (0, len(text)):
        text, display = whole.source, whole.display
    elif "$" in text or not (is_source or _is_tex(text)):
        return []
    rows = [
        Math(row.strip(), display=display, label=next(iter(labels), None), number=number)
        for _, row, labels, number in annotated_rows(text)
    ]
    is_known = all(one.source and is_self_contained(_NOTE.sub("", one.source)) for one in rows)
    return rows if is_known else []


def _is_tex(text: str) -> bool:
    return bool(_SIGN_OF_TEX.search(text)) and not _SPEECH.search(_TEXT.sub("#", text))


def from_mathml(root: Element) -> list[Math]:
    """The rows of a `math` element. LaTeX writes numbered equations as a table, with `intent`s."""
    if name_of(root) != "math" or not text_of(root).strip() or "\ufffd" in text_of(root):
        return []
    display = root.get("display") == "block"
    table = root[0] if len(root) == 1 and name_of(root[0]) == "mtable" else None
    if table is None or not any(map(_is_label, table.iterfind("*/*"))):
        return [Math(_written(root), "mathml", display=display)]
    rows = []
    for row in table:
        math = etree.Element(root.tag, nsmap=root.nsmap)
        number = "".join(map(text_of, filter(_is_label, row))).strip("() \n")
        math.extend([child for cell in row if not _is_label(cell) for child in cell])
        if len(math):
            rows.append(Math(_written(math), "mathml", display=True, number=number or None))
    return rows


def _is_label(cell: Element) -> bool:
    return "equation-label" in cell.get("intent", "")


def _written(root: Element) -> str:
    return etree.tostring(root, encoding="unicode", with_tail=False)
