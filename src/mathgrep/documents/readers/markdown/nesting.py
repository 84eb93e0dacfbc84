"""Keeps track of the blocks that are open, and of the labels that wait for their target."""

from collections.abc import Sequence

from mathgrep.documents.readers.boxes import add_caption, is_box, open_box
from mathgrep.documents.readers.directives import NOTES, TABLES, box_name
from mathgrep.documents.readers.markdown.fences import Fence
from mathgrep.documents.readers.parts import Label, Part, write
from mathgrep.documents.readers.passages import Passages


class Nesting:
    """A div or a tag that is never closed ends with the list item, quote or box that holds it."""

    def __init__(self, passages: Passages) -> None:
        self.passages = passages
        self.level = 0
        """How many of Markdown's own containers are open."""
        self._open: list[tuple[int, str, bool]] = []
        """The level of each open construct, what closes it, and whether it is a block."""
        self._labels: list[Label] = []

    def wait(self, labels: Sequence[Label]) -> None:
        """Keeps labels for whatever comes next."""
        self._labels += labels

    def labels(self) -> list[Label]:
        """Hands over the labels that are waiting."""
        labels, self._labels = self._labels, []
        return labels

    def open(self, fence: Fence, title: list[Part], line: int, closer: str = "") -> None:
        """Opens what a fence stands for. The title of a fence that is no block is a passage."""
        passages, name = self.passages, box_name(fence.name)
        labels = [*map(Label, filter(None, [fence.label])), *self.labels()]
        is_block = is_box(name) or name in TABLES or name.startswith("figure")
        self._open.append((self.level, closer, is_block))
        passages.end()
        if name in TABLES and title:
            add_caption(passages, [*labels, *title], line, "Table")
            passages.open("table")
            return
        label = labels.pop(0).name if is_block and labels else None
        if is_box(name):
            is_content = fence.is_directive and NOTES.fullmatch(name)
            open_box(passages, name, [] if is_content else title, line, label)
            title = title if is_content else []
        elif name in TABLES:
            passages.open("table", label=label)
        elif is_block:
            passages.open("caption", label=label)
            passages.omitted("figure")
        self.wait(labels)
        write(passages, title, line)
        passages.end()

    def close(self, closer: str) -> None:
        """Closes the innermost construct, if this is what closes it."""
        if self._open and self._open[-1][:2] == (self.level, closer):
            self._close()

    def leave(self) -> None:
        """Leaves one of Markdown's own containers."""
        while self._open and self._open[-1][0] >= self.level:
            self._close()
        self.level -= 1

    def close_tags(self) -> None:
        """Closes what the HTML in a notebook's cell has left open."""
        while self._open and self._open[-1][1].isalpha():
            self._close()

    def _close(self) -> None:
        if self._open.pop()[2]:
            self.passages.close()
        else:
            self.passages.end()
