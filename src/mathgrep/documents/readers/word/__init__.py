"""Reads Word documents (.docx): the body, with each section's notes at its end."""

from pathlib import Path

from mathgrep.documents.readers.markup import name_of
from mathgrep.documents.readers.piece import Reading
from mathgrep.documents.readers.word.elements import attribute_of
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
        stories = Stories(package.part(parts.get("styles")), package.part(parts.get("numbering")))
        for kind in ("footnotes", "endnotes"):
            for note in package.story(parts[kind]) if kind in parts else ():
                stories.notes[name_of(note), attribute_of(note, "id")] = note
        stories.add(body)
        return package.reading(stories)
