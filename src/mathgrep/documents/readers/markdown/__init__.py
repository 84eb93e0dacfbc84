"""Reads Markdown as GitHub, Obsidian, MyST, Quarto, R Markdown and MkDocs write it.

The formulas are taken out first (`masking`), so that no underscore or line in them is read as
Markdown. What remains is parsed (`syntax`), and `walker` puts back those that stand in prose.
"""

from pathlib import Path

from mathgrep.documents.document import Document
from mathgrep.documents.readers.decoding import read_text
from mathgrep.documents.readers.markdown.front_matter import front_matter_of
from mathgrep.documents.readers.markdown.masking import Masked
from mathgrep.documents.readers.markdown.walker import Walker
from mathgrep.documents.readers.passages import Passages
from mathgrep.documents.readers.piece import Reading

_WITH_INLINE_CODE = frozenset([".rmd", ".qmd"])


def read(path: Path, root: Path) -> Reading:
    passages = Passages()
    runs_code = not _WITH_INLINE_CODE.isdisjoint(map(str.lower, path.suffixes))
    title = add_markdown(read_text(path), passages, runs_code=runs_code)
    return Reading([Document(passages.finish(), title=title)])


def add_markdown(
    text: str, passages: Passages, line: int = 1, *, runs_code: bool = False
) -> str | None:
    """Adds the passages of a text that begins at this line, and gives its title."""
    front = front_matter_of(text)
    passages.define(front.definitions)
    masked = Masked(text[front.end :], line + text.count("\n", 0, front.end), runs_code=runs_code)
    walker = Walker(masked, passages)
    walker.blocks(masked.text)
    passages.end()
    return front.title or walker.title
