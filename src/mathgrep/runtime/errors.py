"""The errors that mathgrep raises."""

from collections.abc import Iterator
from contextlib import contextmanager


class Error(Exception):
    """The input is bad or the index is unusable. The message is one line that names the cause."""

    __module__ = "mathgrep"  # A traceback then shows the name that programs catch it by.


def cause_of(problem: Exception) -> str:
    """Describe a failure briefly, without the file name and error number of an `OSError`."""
    if isinstance(problem, Error | OSError):
        return getattr(problem, "strerror", None) or str(problem)
    return f"{type(problem).__name__}: {problem}"


@contextmanager
def about(subject: object) -> Iterator[None]:
    """Begin the message of any error in this block with its subject, such as a file."""
    try:
        yield
    except (Error, OSError) as problem:
        raise Error(f"{subject}: {cause_of(problem)}") from None
