"""Walks a folder as git would see it."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from pathspec import GitIgnoreSpec

from mathgrep.documents.readers.decoding import read_text

Rules = tuple[tuple[Path, GitIgnoreSpec], ...]
"""Each .gitignore in force and its folder, the innermost first."""


def walk(root: Path) -> Iterator[Path]:
    """The files under a folder that are neither hidden nor ignored, and any unreadable folders.

    Links are followed after everything else, and a file with several names is visited once.
    """
    rules: Rules = ()
    for folder in reversed(_repository_above(root)):
        rules = _with_own_rules(folder, rules)
    if _is_ignored(root, True, rules):
        rules = ()  # Whoever names an ignored folder wants what is in it.
    visited = {root}
    folders, links = [(root, root, rules)], list[tuple[Path, Rules]]()
    while folders or links:
        if not folders:
            path, rules = links.pop(0)
            target = Path(os.path.realpath(path))
            if (
                os.path.lexists(target)
                and target not in visited
                and not root.is_relative_to(target)
            ):
                visited.add(target)
                if os.path.isdir(target):  # noqa: PTH112 (this one never raises)
                    folders.append((path, target, rules))
                else:
                    yield path
            continue
        folder, target, rules = folders.pop()
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError:
            yield folder
            continue
        if any(entry.name == ".gitignore" for entry in entries):
            rules = _with_own_rules(folder, rules)
        for entry in entries:
            path, real = folder / entry.name, target / entry.name
            is_folder = entry.is_dir(follow_symlinks=False)
            if entry.name.startswith(".") or real in visited or _is_ignored(path, is_folder, rules):
                continue
            if entry.is_symlink():
                links.append((path, rules))
                continue
            visited.add(real)
            if is_folder:
                folders.append((path, real, rules))
            else:
                yield path


def _repository_above(folder: Path) -> list[Path]:
    """The folders above this one as far as the top of its repository, if it is in one."""
    folders = [folder, *folder.parents]
    top = next((n for n, above in enumerate(folders) if (above / ".git").exists()), 0)
    return folders[1 : top + 1]


def _with_own_rules(folder: Path, rules: Rules) -> Rules:
    patterns: list[Any] = []
    with suppress(OSError):
        for line in read_text(folder / ".gitignore").splitlines():
            with suppress(ValueError):  # As git does, skip a line that is not a valid pattern.
                patterns += GitIgnoreSpec.from_lines([line]).patterns
    return ((folder, GitIgnoreSpec(patterns)), *rules) if patterns else rules


def _is_ignored(path: Path, is_folder: bool, rules: Rules) -> bool:
    for folder, spec in rules:
        verdict = spec.check_file(path.relative_to(folder).as_posix() + "/" * is_folder).include
        if verdict is not None:
            return verdict
    return False
