"""Reads PowerPoint presentations (.pptx): each slide in the order shown, and then its notes."""

from collections.abc import Iterator
from pathlib import Path

from mathgrep.documents.readers.markup import Element, name_of
from mathgrep.documents.readers.piece import Reading
from mathgrep.documents.readers.word.elements import attribute_of
from mathgrep.documents.readers.word.lists import SlideLists
from mathgrep.documents.readers.word.package import Package, open_package
from mathgrep.documents.readers.word.stories import Stories
from mathgrep.runtime.errors import Error

_TITLES = ("title", "ctrTitle")
_BODIES = ("body", "obj")
_MARGINS = ("dt", "ftr", "hdr", "sldNum")
"""The placeholders for the date, the footer, the header and the slide's number."""


def read(path: Path, root: Path) -> Reading:
    with open_package(path, "PowerPoint", ".pptx") as package:
        stories = Stories()
        for page, slide in enumerate(_slides(package), 1):
            stories.paragraphs.begin_slide(page)
            _add_slide(slide, package, stories)
        return package.reading(stories)


def _slides(package: Package) -> Iterator[str]:
    """Yields the slides' parts in order. Their names do not tell the order."""
    main = package.main("ppt/presentation.xml")
    presentation = package.story(main)
    if name_of(presentation) != "presentation":
        raise Error("not a PowerPoint presentation")
    parts = {link.id: link.part for link in package.links(main)}
    for number, slide in enumerate(presentation.iterfind("{*}sldIdLst/{*}sldId"), 1):
        if not (part := parts.get(attribute_of(slide, "}id"))):
            raise Error(f"damaged: slide {number} is missing from the archive")
        yield part


def _add_slide(slide: str, package: Package, stories: Stories) -> None:
    _add_shapes(package.story(slide), stories, _BODIES)
    links = package.links(slide)
    for link in links:
        if link.kind == "diagramData":  # SmartArt keeps its text in a part of its own.
            stories.lists = SlideLists(has_bullets=False)
            stories.add(package.story(link.part))
    for link in links:
        if link.kind == "notesSlide":
            _add_shapes(package.story(link.part), stories, ())


def _add_shapes(slide: Element, stories: Stories, bulleted: tuple[str, ...]) -> None:
    """Adds the title, and then the other shapes and the tables, from the back to the front."""
    shapes = [(_placeholder(shape), shape) for shape in slide.iter("{*}sp", "{*}graphicFrame")]
    for placeholder, shape in shapes:
        if placeholder in _TITLES:
            stories.add_title(shape)
    for placeholder, shape in shapes:
        if placeholder not in _TITLES + _MARGINS:
            stories.lists = SlideLists(has_bullets=placeholder in bulleted)
            stories.add(shape)
    if slide.find(".//{*}pic") is not None:
        stories.paragraphs.passages.omitted("figure")


def _placeholder(shape: Element) -> str:
    placeholder = shape.find("*/{*}nvPr/{*}ph")
    return "" if placeholder is None else placeholder.get("type", "obj")
