"""The line breaks, tabs, ruled blanks and raised letters within a paragraph.

An index has no use for them, but on a worksheet they carry meaning. Within `keeping_typography`,
the readers put a private character among the words for each.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

NEW_LINE, TAB, RULE, PICTURE, RAISED, LOWERED, LEVEL = map(chr, range(0xE001, 0xE008))
"""`LEVEL` ends what is `RAISED` or `LOWERED`."""

_is_kept = ContextVar("is_kept", default=False)


@contextmanager
def keeping_typography() -> Iterator[None]:
    token = _is_kept.set(True)
    try:
        yield
    finally:
        _is_kept.reset(token)


def is_kept() -> bool:
    return _is_kept.get()


def mark(character: str, otherwise: str = "") -> str:
    """One of the private characters if they are kept, and else what stands in its place."""
    return character if _is_kept.get() else otherwise
