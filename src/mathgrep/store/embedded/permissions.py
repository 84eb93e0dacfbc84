"""Gives an index's new files the owner, group and permissions of its old ones, or fewer rights.

The process may belong to root or to a colleague of the owner, and may have any umask. On Windows
nothing is done: new files inherit their folder's permissions.
"""

import os
import stat
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from mathgrep.store.embedded.audience import ACL, groups_of, rights_of_non_readers

_ACLS = ACL, "system.posix_acl_default"


def owner_keeps_access(old: Path) -> bool:
    """Whether the owner of this folder could still use the copy that this process would make."""
    if sys.platform == "win32":
        return True
    folder, file = old.stat(), _most_private_file(old).stat()
    if os.geteuid() in (0, folder.st_uid) or folder.st_uid == 0:
        return True
    # Only root can give files away, so the owner needs the rights of the group or of everyone.
    shared = folder.st_mode & file.st_mode
    if shared & stat.S_IWOTH:
        return True
    # If the account is unknown, its files show one of its groups.
    owners_groups = groups_of(folder.st_uid) or [file.st_gid]
    our_groups = {os.getegid(), *os.getgroups()}
    is_in_common = {folder.st_gid, file.st_gid} <= our_groups.intersection(owners_groups)
    return is_in_common and bool(shared & stat.S_IWGRP)


def prepare_folder(old: Path, new: Path) -> None:
    """Give the new folder the old one's permissions, less those of users who cannot read its files.

    The old folder's users can then delete the new one.

    The files that are then written into it have the umask's mode until `copy_permissions`.
    """
    _copy(old, new, ~rights_of_non_readers(_most_private_file(old).stat().st_mode))


def copy_permissions(old: Path, new: Path) -> None:
    """Make each new file like the old one of its name, or else like the most private old one."""
    most_private = _most_private_file(old)
    for file in new.iterdir():
        namesake = old / file.name
        _copy(namesake if namesake.exists() else most_private, file)
    _copy(old, new)


def make_like_those_in(folder: Path, files: Iterable[Path]) -> None:
    if any(folder.glob("[!.]*")):  # A damaged index may have lost them all.
        most_private = _most_private_file(folder)
        for file in files:
            _copy(most_private, file)


def withhold(folder: Path, rights: int) -> bool:
    """Take these bits out of the modes of a folder and its files, and tell whether that worked.

    The folder is what guards the files. Another user's are left, or the owner could not read them.
    """
    owner = folder.stat().st_uid
    for path in folder, *folder.iterdir():
        with suppress(OSError):
            status = path.lstat()
            if status.st_uid == owner and status.st_mode & rights and not path.is_symlink():
                path.chmod(stat.S_IMODE(status.st_mode) & ~rights)
    return not folder.stat().st_mode & rights


def _most_private_file(folder: Path) -> Path:
    return min(folder.glob("[!.]*"), key=lambda file: file.stat().st_mode.bit_count())


def _copy(old: Path, new: Path, mask: int = ~0) -> None:
    if sys.platform == "win32":
        return
    wanted = old.stat()
    mode = stat.S_IMODE(wanted.st_mode) & mask
    # Root must not follow a link that another user has put in a file's place.
    descriptor = os.open(new, os.O_RDONLY | os.O_NOFOLLOW)
    try:
        for owner, group in (-1, wanted.st_gid), (wanted.st_uid, -1):
            with suppress(OSError):
                os.fchown(descriptor, owner, group)
        if os.fstat(descriptor).st_gid != wanted.st_gid:
            # Another group gets no more rights than everyone has.
            mode &= ~stat.S_IRWXG | (mode & stat.S_IRWXO) << 3
        if sys.platform == "linux":
            for name in _ACLS:
                with suppress(OSError):
                    os.removexattr(descriptor, name)
                with suppress(OSError):
                    os.setxattr(descriptor, name, os.getxattr(old, name))
        if stat.S_IMODE(os.fstat(descriptor).st_mode) != mode:  # Some disks refuse any chmod.
            os.fchmod(descriptor, mode)
    finally:
        os.close(descriptor)
