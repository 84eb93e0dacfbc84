"""Opens the package of a Word or PowerPoint file: parts in a zip archive, and links among them."""

import posixpath
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from mathgrep.documents.document import Document
from mathgrep.documents.readers.markup import Element, parse_xml
from mathgrep.documents.readers.piece import Reading
from mathgrep.documents.readers.word.revisions import keep_what_is_shown
from mathgrep.documents.readers.word.stories import Stories
from mathgrep.documents.readers.zips import Zip, open_zip
from mathgrep.runtime.errors import Error

OLD_EQUATION_PROGRAMS = ("Equation.", "MathType")
_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"
"""The first bytes of a .doc or .ppt file, and of a newer file that has a password."""


class Link(NamedTuple):
    """A relationship of one part to another."""

    id: str
    kind: str
    """The last word of the relationship's type."""
    part: str


class Package:
    def __init__(self, archive: Zip) -> None:
        self._archive = archive
        self._own_parts = {link.kind: link.part for link in self.links("")}
        self._old_equations = 0

    def main(self, usual_name: str) -> str:
        """Returns the name of the main part."""
        return self._own_parts.get("officeDocument", usual_name)

    def links(self, part: str) -> list[Link]:
        """Returns a part's links to the parts that are in the archive."""
        folder, name = posixpath.split(part)
        relationships = self.part(posixpath.join(folder, "_rels", f"{name}.rels"))
        links = (
            Link(
                one.get("Id", ""),
                posixpath.basename(one.get("Type", "")),
                posixpath.normpath(posixpath.join(folder, one.get("Target", ""))).lstrip("/"),
            )
            for one in (() if relationships is None else relationships)
        )
        return [link for link in links if link.part in self._archive.names]

    def part(self, name: str | None) -> Element | None:
        return parse_xml(self._archive.read(name)) if name and name in self._archive.names else None

    def story(self, name: str) -> Element:
        """Returns what is shown of a part with text, and counts the equations that are lost."""
        story = parse_xml(self._archive.read(name))
        keep_what_is_shown(story)
        objects = story.iter("{*}OLEObject", "{*}objectEmbed", "{*}oleObj")
        self._old_equations += sum(
            any(value.startswith(OLD_EQUATION_PROGRAMS) for value in embedded.values())
            for embedded in objects
        )
        return story

    def reading(self, stories: Stories) -> Reading:
        """Returns the stories as the file's one document."""
        properties = self.part(self._own_parts.get("core-properties"))
        # The title in the properties is often left over from a file that this one was copied from.
        title = stories.title or ("" if properties is None else properties.findtext("{*}title", ""))
        document = Document(stories.finish(), title=" ".join(title.split()) or None)
        return Reading([document], warnings=old_equation_warnings(self._old_equations))


@contextmanager
def open_package(path: Path, program: str, suffix: str) -> Iterator[Package]:
    with path.open("rb") as file:
        if file.read(len(_OLE_SIGNATURE)) == _OLE_SIGNATURE:
            raise Error(f"an old or password-protected {program} file; save it as a plain {suffix}")
    with open_zip(path) as archive:
        yield Package(archive)


def old_equation_warnings(count: int) -> list[str]:
    objects = "object is" if count == 1 else "objects are"
    advice = "convert to the program's own equations"
    return [f"{count} Equation Editor or MathType {objects} left out; {advice}"] if count else []
