"""Removes the text that Word would not show once all tracked changes are accepted."""

from lxml import etree

from mathgrep.documents.readers.markup import Element, name_of
from mathgrep.documents.readers.word.elements import is_on

_UNSHOWN = "{*}del", "{*}moveFrom", "{*}rt"
"""The elements of tracked deletions, and of the pronunciation guides over East Asian words."""


def keep_what_is_shown(story: Element) -> None:
    for alternatives in list(story.iter("{*}AlternateContent")):
        del alternatives[1:]
    for properties in list(story.iter("{*}del", "{*}vanish")):
        _apply(properties)
    etree.strip_elements(story, *_UNSHOWN, with_tail=False)


def _apply(mark: Element) -> None:
    """Removes the row, structure or run whose properties mark it as deleted or hidden."""
    holders = [holder for holder, _ in zip(mark.iterancestors(), range(3), strict=False)]
    match name_of(mark), *map(name_of, holders):
        case "del", "trPr", "tr", _:
            holders[1].clear()
        case "del", "ctrlPr", properties, structure if properties == f"{structure}Pr":
            # A deleted structure, such as a fraction, may keep some content.
            holders[2].tag = "box"
        case "vanish", "rPr", "r", _ if is_on(holders[0], "vanish"):
            holders[1].clear()
