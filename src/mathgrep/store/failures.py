"""The errors that both stores raise when an index cannot be used or cannot be written."""

from mathgrep.runtime.errors import Error
from mathgrep.store.protocol import FORMAT


class OutdatedError(Error):
    """The index has an earlier format, and must be upgraded before the store can use it."""


class DamagedError(Error):
    """The files of an index are not as they were written."""

    def __init__(self, location: object, cause: str) -> None:
        self.summary = f"the index at {location} is damaged ({cause})"
        super().__init__(f"{self.summary}; `mathgrep index` repairs it")


class BusyError(Error):
    """Another process is writing to the index."""

    def __init__(self, location: object) -> None:
        super().__init__(
            f"another process is updating the index at {location}; try again when it ends"
        )


class UnwritableError(Error):
    """The index could not be written, and is unchanged."""

    def __init__(self, location: object, reason: str) -> None:
        super().__init__(f"cannot write the index at {location} ({reason}); the index is unchanged")
        self.reason = reason


def check_format(location: object, number: int) -> None:
    """Raise an error unless an index with this format number can be used as it is."""
    if number > FORMAT:
        raise Error(
            f"the index at {location} is from a newer mathgrep (format {number}, and this one reads"
            f" up to {FORMAT}); install a newer mathgrep to use it"
        )
    if number < FORMAT:
        raise OutdatedError(f"the index at {location} is from an older mathgrep (format {number})")
