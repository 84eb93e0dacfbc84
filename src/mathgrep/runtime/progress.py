"""A progress bar on standard error, which is drawn only in a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console

Progress = Callable[[int, int], None]
"""Is called with the amount of work that is done, and the amount in all."""


@contextmanager
def progress_bar(title: str) -> Iterator[Progress]:
    if not (sys.stderr and sys.stderr.isatty()):
        yield lambda _done, _total: None
        return
    from rich import progress

    with progress.Progress(console=_console(), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(title, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


@cache
def _console() -> "Console":
    """Bars that share a console can be shown at the same time, one below the other."""
    from rich.console import Console

    return Console(stderr=True)
