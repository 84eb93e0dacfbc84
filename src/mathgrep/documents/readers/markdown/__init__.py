"""Reads Markdown as GitHub, Obsidian, MyST, Quarto, R Markdown and MkDocs write it.

The formulas are taken out first (`masking`), so that no underscore or line in them is read as
Markdown. What remains is parsed (`syntax`), and `walker` puts back those that stand in prose.
"""

from pathlib import Path

from mathgrep.documents.readers.decoding import read_text
from mathgrep.documents.readers.markdown.front_matter import front_matter_of
from mathgrep.documents.readers.markdown.masking import Masked
from mathgrep.documents.readers.markdown.nesting import Nesting
from mathgrep.documents.readers.markdown.walker import Walker
from mathgrep.documents.readers.passages import Passages
from mathgrep.documents.readers.piece import Reading

_WITH_INLINE_CODE = frozenset([".rmd", ".qmd"])


def read(path: Path, root: Path) -> Reading:
    markdown = Markdown(Passages())
    runs_code = not _WITH_INLINE_CODE.isdisjoint(map(str.lower, path.suffixes))
    markdown.add(read_text(path), runs_code=runs_code)
    return Reading([markdown.passages.document(markdown.title)])


class Markdown:
    """Reads the texts of one document. A box may begin in a notebook's cell and end in another."""

    def __init__(self, passages: Passages) -> None:
        self.passages = passages
        self.title: str | None = None
        """The title in the front matter, or else the first heading."""
        self._nesting = Nesting(passages)

    def add(self, text: str, line: int = 1, *, runs_code: bool = False) -> None:
        """Adds the passages of a text that begins at this line."""
        front = front_matter_of(text)
        self.passages.define(front.definitions)
        line += text.count("\n", 0, front.end)
        masked = Masked(text[front.end :], line, runs_code=runs_code)
        walker = Walker(masked, self._nesting)
        walker.blocks(masked.text)
        self._nesting.close_tags()
        self.passages.end()
        self.title = self.title or front.title or walker.title
