"""What an update reports."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple


class Problem(NamedTuple):
    path: str
    reason: str


@dataclass
class Changes:
    """What one update did, in documents."""

    added: int = 0
    updated: int = 0
    removed: int = 0
    unchanged: int = 0
    skipped: list[Problem] = field(default_factory=list)
    """Files that could not be read. What the index had of them stays."""
    warnings: list[Problem] = field(default_factory=list)
    """What is missing from files that were indexed all the same."""

    def as_json(self) -> dict[str, Any]:
        problems = {"skipped": self.skipped, "warnings": self.warnings}
        return vars(self) | {name: [p._asdict() for p in some] for name, some in problems.items()}
