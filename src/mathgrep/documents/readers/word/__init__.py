"""Reads Word documents (.docx): the body, then its footnotes and endnotes."""

import posixpath
from pathlib import Path

from mathgrep.documents.document import Document
from mathgrep.documents.readers.markup import Element, name_of, parse_xml
from mathgrep.documents.readers.piece import Reading
from mathgrep.documents.readers.word.elements import attribute_of, value_of
from mathgrep.documents.readers.word.revisions import keep_what_is_shown
from mathgrep.documents.readers.word.stories import Stories
from mathgrep.documents.readers.zips import Zip, open_zip
from mathgrep.runtime.errors import Error

_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"
"""The first bytes of a .doc file, and of a .docx file that has a password."""


def read(path: Path, root: Path) -> Reading:
    with path.open("rb") as file:
        if file.read(len(_OLE_SIGNATURE)) == _OLE_SIGNATURE:
            raise Error("an old or password-protected Word file; save it as a plain .docx")
    with open_zip(path) as archive:
        package = _related(archive, "")
        main = package.get("officeDocument", "word/document.xml")
        parts = _related(archive, main)
        body = parse_xml(archive.read(main))
        if name_of(body) != "document":
            raise Error("not a Word document")
        notes = [_part(archive, parts.get(kind)) for kind in ("footnotes", "endnotes")]
        stories = Stories(_style_names(_part(archive, parts.get("styles"))))
        properties = _part(archive, package.get("core-properties"))
    old_equations = 0
    for story in (body, *notes):
        if story is not None:
            keep_what_is_shown(story)
            old_equations += _old_equations(story)
            stories.add(story)
    # The title in the properties is often left over from the file that this one was copied from.
    title = stories.title or ("" if properties is None else properties.findtext("{*}title", ""))
    document = Document(stories.finish(), title=" ".join(title.split()) or None)
    return Reading([document], warnings=[_warning(old_equations)] if old_equations else [])


def _related(archive: Zip, part: str) -> dict[str, str]:
    """Returns the parts that `part` refers to, keyed by the last word of the relationship type."""
    folder, name = posixpath.split(part)
    relationships = _part(archive, posixpath.join(folder, "_rels", f"{name}.rels"))
    return {
        posixpath.basename(relationship.get("Type", "")): posixpath.normpath(
            posixpath.join(folder, relationship.get("Target", ""))
        ).lstrip("/")
        for relationship in (() if relationships is None else relationships)
    }


def _part(archive: Zip, name: str | None) -> Element | None:
    return parse_xml(archive.read(name)) if name and name in archive.names else None


def _style_names(styles: Element | None) -> dict[str, str]:
    """Maps style ids to names. Word translates the ids of its own styles, but not their names."""
    return {
        attribute_of(style, "styleId"): value_of(style, "name") or ""
        for style in (() if styles is None else styles.iterchildren("{*}style"))
    }


def _old_equations(story: Element) -> int:
    objects = story.iter("{*}OLEObject", "{*}objectEmbed")
    programs = (value for embedded in objects for value in embedded.values())
    return sum(program.startswith(("Equation.", "MathType")) for program in programs)


def _warning(count: int) -> str:
    objects = "object is" if count == 1 else "objects are"
    return f"{count} Equation Editor or MathType {objects} left out; convert to Word's equations"
