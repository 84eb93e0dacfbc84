"""A bookmark finds a formula or a passage again, after edits and from any current folder."""

from hashlib import blake2b
from typing import NamedTuple

from mathgrep.documents.document import Math, Passage


class Bookmark(NamedTuple):
    key: str
    """The document's key in the index, in hexadecimal."""
    at: str
    """The formula's number or, after a "p", the passage's. An edit above it changes this."""
    mark: str
    """A digest of the formula, if there is one, and then one of its passage."""


def bookmark_of(key: int, number: int, passage: Passage, math: Math | None = None) -> Bookmark:
    texts = [part if isinstance(part, str) else part.source for part in passage.parts]
    if math is None:
        return Bookmark(f"{key:016x}", f"p{number}", _digest(*texts))
    # A view has the passage's very formula. A hit has a copy, which its line and column tell apart.
    places = [at for at, part in enumerate(passage.parts) if part == math]
    place = next((at for at in places if passage.parts[at] is math), places[0] if places else 0)
    return Bookmark(f"{key:016x}", str(number), digest_of(math) + _digest(*texts, str(place)))


def digest_of(math: Math) -> str:
    return _digest(*math.source.split())


def _digest(*texts: str) -> str:
    return blake2b("".join(texts).encode(errors="replace"), digest_size=4).hexdigest()
