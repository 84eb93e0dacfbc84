"""Wikitext to passages, in two steps as in MediaWiki: first what nests, then line by line."""

from collections.abc import Mapping

from mathgrep.documents.document import Passage
from mathgrep.documents.readers.wikitext.blocks import lay_out
from mathgrep.documents.readers.wikitext.marks import Shelf
from mathgrep.documents.readers.wikitext.nesting import flattened


def passages_of(text: str, line: int, namespaces: Mapping[str, int]) -> tuple[Passage, ...]:
    """`text` comes from XML, so it has no control characters that could pass for marks."""
    shelf = Shelf()
    return lay_out(flattened(text, line, namespaces, shelf), line, shelf)
