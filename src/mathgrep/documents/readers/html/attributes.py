"""Finds the TeX that an editor or a chat page keeps in an attribute, beside its rendering."""

import re

from mathgrep.documents.readers.html.vocabulary import TEX_ATTRIBUTES
from mathgrep.documents.readers.markup import Element, name_of

_SETTING = re.compile(r"true|false|yes|no|on|off|inline|block|display|katex|mathjax|(?:la)?tex")
"""Matches the values that only tell a script how to treat the element."""
_RENDERING_NAMES = ("math", "mjx-container", "svg", "img")
_RENDERING_CLASS = re.compile("katex|MathJax")
_MAX_WRAPPERS = 4


def tex_in_attribute(element: Element) -> str:
    """Returns the TeX of the formula that is all that the element shows, or else ""."""
    for name, value in element.items():
        if name in TEX_ATTRIBUTES and not _SETTING.fullmatch(tex := value.strip()):
            return tex if _shows_only(element, tex, _MAX_WRAPPERS) else ""
    return ""


def _shows_only(element: Element, tex: str, wrappers: int) -> bool:
    name = name_of(element)
    if not name or name in _RENDERING_NAMES or _RENDERING_CLASS.search(element.get("class", "")):
        return True
    texts = [element.text, *(child.tail for child in element)]
    if "".join(filter(None, texts)).strip() not in ("", tex):
        return False
    return all(wrappers and _shows_only(child, tex, wrappers - 1) for child in element)
