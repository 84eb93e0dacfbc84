"""Reads Word documents (.docx): the body, then its footnotes and endnotes."""

from pathlib import Path

from mathgrep.documents.readers.markup import Element, name_of
from mathgrep.documents.readers.piece import Reading
from mathgrep.documents.readers.word.elements import attribute_of, value_of
from mathgrep.documents.readers.word.package import open_package
from mathgrep.documents.readers.word.stories import Stories
from mathgrep.runtime.errors import Error


def read(path: Path, root: Path) -> Reading:
    with open_package(path, "Word", ".docx") as package:
        main = package.main("word/document.xml")
        body = package.story(main)
        if name_of(body) != "document":
            raise Error("not a Word document")
        parts = {link.kind: link.part for link in package.links(main)}
        stories = Stories(_style_names(package.part(parts.get("styles"))))
        stories.add(body)
        for kind in ("footnotes", "endnotes"):
            if kind in parts:
                stories.add(package.story(parts[kind]))
        return package.reading(stories)


def _style_names(styles: Element | None) -> dict[str, str]:
    """Maps style ids to names. Word translates the ids of its own styles, but not their names."""
    return {
        attribute_of(style, "styleId"): value_of(style, "name") or ""
        for style in (() if styles is None else styles.iterchildren("{*}style"))
    }
