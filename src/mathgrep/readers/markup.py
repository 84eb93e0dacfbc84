"""XML parsed safely: entities reach neither files nor the network, and cannot multiply."""

import re
from html.entities import html5

from lxml import etree

from mathgrep.errors import Error
from mathgrep.readers.decoding import decode

Element = etree._Element

_DECLARED = re.compile(r"""<!ENTITY\s++([\w.:-]++)\s++["']""")
_PARAMETER = re.compile(r"%[\w.:-]++;")
_INTERNAL_DTD = re.compile(r"<!DOCTYPE[^\[<>]*+\[.*?(?:\]\s*+>|\Z)", re.DOTALL)
_REFERENCE = re.compile(
    r"<!\[CDATA\[.*?(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)|&(?!#|(?:amp|lt|gt);)([\w.:-]++);", re.DOTALL
)


def parse_xml(data: bytes) -> Element:
    """The root element, without comments and processing instructions."""
    # Leave `collect_ids` on: turning it off makes libxml2 load the external DTD.
    parser = etree.XMLParser(
        encoding="utf-8",
        resolve_entities="internal",
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )
    try:
        return etree.fromstring(_self_contained(decode(data)).encode(errors="replace"), parser)
    except etree.XMLSyntaxError as problem:
        raise Error(f"damaged XML: {' '.join(problem.msg.split())}") from None


def _self_contained(text: str) -> str:
    """With the entities that need another file spelled out if they are HTML's, else dropped."""
    text = _INTERNAL_DTD.sub(lambda dtd: _PARAMETER.sub("", dtd[0]), text, count=1)
    declared = set(_DECLARED.findall(text))

    def spelled(match: re.Match[str]) -> str:
        if not match[1] or match[1] in declared:
            return match[0]
        return "".join(f"&#{ord(character)};" for character in html5.get(f"{match[1]};", " "))

    return _REFERENCE.sub(spelled, text)
