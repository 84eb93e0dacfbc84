"""Tells which paths git would ignore, in a repository or in a plain folder with a `.gitignore`."""

import os
import shutil
import subprocess
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from mathgrep.indexing.gitignore import Rule, rules_in

_GIT_SECONDS = 60
_FALSE = b"false", b"no", b"off", b"0"


class Repository:
    """What only git can tell of a repository. Without git, the usual settings are assumed."""

    def __init__(self, top: Path) -> None:
        self.top = top
        listed = self._git("config", "-z", "--get-regexp", r"^core\.(excludesfile|ignorecase)$")
        self._settings = dict(entry.partition(b"\n")[::2] for entry in listed.split(b"\0"))
        self.ignores_case = self._settings.get(b"core.ignorecase", b"no").lower() not in _FALSE

    def exclude_files(self) -> list[Path]:
        """The user's file of patterns for all repositories, and then this repository's own."""
        usual = Path(os.environ.get("XDG_CONFIG_HOME") or "~/.config", "git", "ignore")
        users = os.fsdecode(self._settings.get(b"core.excludesfile", usual))
        own = b".git/info/exclude"
        if (self.top / ".git").is_file():  # It is a submodule or a linked working tree.
            own = self._git("rev-parse", "--git-path", "info/exclude").rstrip(b"\n")
        return [self.top / os.path.expanduser(users), self.top / os.fsdecode(own)]  # noqa: PTH111

    def tracks(self, path: Path) -> bool:
        """Whether this is a tracked file, or a folder that holds one."""
        return os.fsencode(path.relative_to(self.top).as_posix()) in self._tracked

    @cached_property
    def _tracked(self) -> set[bytes]:
        tracked = set[bytes]()
        for name in self._git("ls-files", "-z", "--cached").split(b"\0"):
            path = name
            while path and path not in tracked:
                tracked.add(path)
                path = path.rpartition(b"/")[0]
        return tracked

    def _git(self, *arguments: str) -> bytes:
        """The folder may be a stranger's, so its settings must not start a program or a fetch."""
        git = shutil.which("git")
        # In a hook, git's variables would point at another repository.
        environment = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith("GIT_") or name.startswith("GIT_CONFIG")
        }
        with suppress(OSError, subprocess.SubprocessError):
            if git and Path(git).is_absolute():  # Windows also looks in the current folder.
                return subprocess.run(
                    [git, "--no-pager", "-c", "core.fsmonitor=", *arguments],
                    cwd=self.top,
                    env=environment | {"GIT_ALLOW_PROTOCOL": "", "GIT_NO_LAZY_FETCH": "1"},
                    stdin=subprocess.DEVNULL,
                    capture_output=True,
                    timeout=_GIT_SECONDS,
                    check=True,
                ).stdout
        return b""


class Ignores(NamedTuple):
    """The rules that are in force in one folder."""

    layers: tuple[tuple[int, tuple[Rule, ...]], ...] = ()
    """Each file's rules with the depth of the folder that they start from, the innermost first."""
    repository: Repository | None = None
    only_tracked: bool = False
    """Whether the folder is an ignored one, which was entered for its tracked files."""

    def inside(self, folder: Path) -> "Ignores":
        """The rules for a folder that lies directly in this one."""
        ignores = self
        if is_repository(folder):  # The rules of an outer repository end here.
            ignores = Ignores(repository=(repository := Repository(folder)))
            for file in repository.exclude_files():
                ignores = ignores._with(file, folder)
        elif self.matches(folder, is_folder=True):
            return self._replace(only_tracked=True)
        own = folder / ".gitignore"
        return ignores if os.path.islink(own) else ignores._with(own, folder)  # noqa: PTH114

    def hides(self, path: Path, *, is_folder: bool) -> bool:
        return self.matches(path, is_folder=is_folder) and not (
            self.repository and self.repository.tracks(path)
        )

    def matches(self, path: Path, *, is_folder: bool) -> bool:
        """Whether the rules exclude a path in this folder, be it tracked or not."""
        if self.only_tracked:
            return True
        for depth, rules in self.layers:
            name, whole = (os.fsencode("/".join(path.parts[n:]) + "/") for n in (-1, depth))
            for regex, is_anchored, is_for_folders, ignores in rules:
                if is_folder >= is_for_folders and regex.fullmatch(whole if is_anchored else name):
                    return ignores
        return False

    def _with(self, file: Path, folder: Path) -> "Ignores":
        ignore_case = bool(self.repository and self.repository.ignores_case)
        with suppress(OSError):
            if file.is_file():  # Reading a pipe could wait for ever.
                rules = tuple(rules_in(file.read_bytes(), ignore_case=ignore_case))
                return self._replace(layers=((len(folder.parts), rules), *self.layers))
        return self


def is_repository(folder: Path) -> bool:
    return os.path.exists(folder / ".git")  # noqa: PTH110 (this one never raises)
