"""Makes one line of text of a heading or a name, with its formulas between delimiters."""

from collections.abc import Iterable

from mathgrep.documents.document import Math
from mathgrep.documents.readers.structure.drafts import Piece, Reference, assembled
from mathgrep.documents.readers.structure.references import words_for


def title_of(pieces: Iterable[Piece]) -> str:
    parts, _, _ = assembled(words_for(one) if isinstance(one, Reference) else one for one in pieces)
    return as_title(parts)


def as_title(parts: Iterable[str | Math]) -> str:
    return "".join(part if isinstance(part, str) else _delimited(part) for part in parts)


def _delimited(math: Math) -> str:
    source = " ".join((math.expanded or math.source).split())
    return source if math.notation == "mathml" else f"${source}$"
