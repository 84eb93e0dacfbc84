"""Recognises the paragraph of CNXML that tells what to do with the exercises after it."""

import re
from itertools import islice

from lxml import etree

from mathgrep.documents.readers.html.elements import has_text
from mathgrep.documents.readers.markup import Element, name_of

_GIVEN = frozenset(["equation", "figure", "list", "media", "para", "table"])
"""What may stand between an instruction and the first exercise of its group."""
_MOST_GIVEN = 8
_OF_EXERCISES = re.compile("exercises|practice|problems|questions|review")


def is_instruction(paragraph: Element) -> bool:
    """An instruction is the first paragraph before a group, in a note or an exercise section."""
    parent = paragraph.getparent()
    if parent is None or name_of(parent) not in ("section", "note"):
        return False
    following = map(name_of, islice(paragraph.itersiblings(etree.Element), _MOST_GIVEN))
    if next((name for name in following if name not in _GIVEN), None) != "exercise":
        return False
    for before in islice(paragraph.itersiblings(etree.Element, preceding=True), _MOST_GIVEN):
        if name_of(before) not in _GIVEN:
            break
        if name_of(before) == "para" and has_text(before):
            return False
    sections = paragraph.iterancestors("{*}section")
    return name_of(parent) == "note" or any(
        _OF_EXERCISES.search(section.get("class", "")) for section in sections
    )
