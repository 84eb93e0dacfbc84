"""Groups paragraphs into passages, for formats in which a displayed formula is a paragraph."""

from collections.abc import Sequence

from mathgrep.documents.document import Math
from mathgrep.documents.readers.passages import Passages

Part = str | Math


class Paragraphs:
    def __init__(self) -> None:
        self.passages = Passages()
        self._after_display = False

    def add(self, parts: Sequence[Part], line: int | None = None) -> None:
        """Adds a paragraph. A displayed formula stays with the sentence around it."""
        words = "".join([part for part in parts if isinstance(part, str)]).strip()
        has_math = any(isinstance(part, Math) for part in parts)
        if not (words or has_math):
            return
        is_display = has_math and not any(map(str.isalpha, words))
        if not (is_display or (self._after_display and words[:1].islower())):
            self.end()
        for part in [*parts, " "]:
            if isinstance(part, str):
                self.passages.words(part, line)
            else:
                self.passages.found(part)
        self._after_display = is_display

    def add_heading(self, parts: Sequence[Part], line: int | None = None) -> None:
        """Adds a paragraph that is a passage of its own."""
        self.end()
        self.add(parts, line)
        self.end()

    def end(self) -> None:
        """Ends the passage, so that no later paragraph joins it."""
        self.passages.end()
        self._after_display = False


def as_title(parts: Sequence[Part]) -> str:
    """Writes a paragraph on one line, with its TeX and without its MathML."""
    texts = (
        part if isinstance(part, str) else part.source if part.notation == "latex" else " "
        for part in parts
    )
    return " ".join("".join(texts).split())
