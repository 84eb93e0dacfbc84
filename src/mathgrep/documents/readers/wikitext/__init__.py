"""Turns wikitext into passages in two steps, as MediaWiki does: nested markup, then lines."""

from collections.abc import Mapping

from mathgrep.documents.document import Passage
from mathgrep.documents.readers.wikitext.blocks import lay_out
from mathgrep.documents.readers.wikitext.marks import Stash
from mathgrep.documents.readers.wikitext.nesting import flattened


def passages_of(text: str, line: int, namespaces: Mapping[str, int]) -> tuple[Passage, ...]:
    """Reads a page. `text` comes from XML, so no character in it can pass for a placeholder."""
    stash = Stash()
    return lay_out(flattened(text, line, namespaces, stash), line, stash)
