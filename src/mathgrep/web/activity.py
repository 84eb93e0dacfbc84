"""Tells the page how far indexing has come."""

from typing import NamedTuple


class Status(NamedTuple):
    """Whether the server is indexing files, and how many of their bytes it has read."""

    indexing: bool
    done: int
    total: int


class Activity:
    def __init__(self, *, is_starting: bool) -> None:
        self.status = Status(is_starting, 0, 0)

    def progress(self, done: int, total: int) -> None:
        self.status = Status(done < total, done, total)
