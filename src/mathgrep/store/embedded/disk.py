"""What the store asks of the file system, in ways that work on any of them."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


def lend(file: Path, to: Path) -> None:
    """Let a file that will not be changed appear in another folder too."""
    for link in os.symlink, os.link:
        with suppress(OSError):
            return link(file.absolute(), to)
    shutil.copyfile(file, to)
    return None


def move(file: Path, to: Path) -> None:
    try:
        file.replace(to)
    except PermissionError:  # Windows renames no file that is mapped into memory.
        write_durably(to, file.read_bytes())


def write_durably(path: Path, content: bytes) -> None:
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def sync(folder: Path) -> None:
    """Write a folder's entries to the disk, where the system allows it."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


@contextmanager
def locked(path: Path) -> Iterator[bool]:
    """Try to lock a file, and tell whether that worked. The lock ends with its process."""
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT | getattr(os, "O_NOFOLLOW", 0), 0o666)
    try:
        yield _lock(descriptor)
    finally:
        os.close(descriptor)


def _lock(descriptor: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True
