"""What an update reports."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from mathgrep.display.results import JsonResult


class Reason(StrEnum):
    """Why a file is passed over. If its format is not read, its suffix is the reason."""

    HIDDEN = "hidden"
    IGNORED = "ignored"
    REMOVED = "removed"
    LINK = "link"
    BROKEN_LINK = "broken link"
    LOCK_FILE = "lock file"
    BESIDE_SOURCE = "PDF beside its source"
    NO_SUFFIX = "no suffix"


class Problem(NamedTuple):
    path: str
    reason: str


@dataclass
class Changes(JsonResult):
    """How many documents one update changed, and what went wrong."""

    added: int = 0
    updated: int = 0
    removed: int = 0
    unchanged: int = 0
    skipped: list[Problem] = field(default_factory=list)
    """Files that could not be read. Their documents stay in the index as they were."""
    warnings: list[Problem] = field(default_factory=list)
    """Problems with files that were indexed nevertheless, such as a missing include."""
    passed_over: dict[str, int] = field(default_factory=dict)
    """How many files were not read, by suffix or reason, the most frequent first."""
