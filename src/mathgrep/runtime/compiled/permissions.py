"""Tells whether another user could have written a file. Only this user and root are trusted."""

import os
import stat
import sys
from functools import cache
from pathlib import Path


def read_trusted(path: Path) -> bytes | None:
    """Return a file's content, or None if it is missing or another user could have written it."""
    try:
        if not is_trusted_folder(path.parent):
            return None
        with open(path, "rb", opener=_open_directly) as file:
            # The descriptor is checked, so the file that passes is the file that is read.
            status = os.fstat(file.fileno())
            if stat.S_ISREG(status.st_mode) and _is_protected(file.fileno(), status):
                return file.read()
    except OSError:
        pass
    return None


def make_trusted_folder(folder: Path) -> bool:
    """Create a folder and its parents, unless another user could tamper with them."""
    missing = [one for one in (folder, *folder.parents) if not one.exists()]
    if missing and not _has_trusted_path(missing[-1].parent):
        return False
    for one in reversed(missing):
        one.mkdir(0o755, exist_ok=True)  # With `parents`, the umask alone would set their modes.
    return is_trusted_folder(folder)


def is_trusted_folder(folder: Path) -> bool:
    """Tell whether no other user can add files to a folder, or put another in its place."""
    status = folder.stat()  # This raises an error for a loop of links, before they are followed.
    return _is_protected(folder, status) and _has_trusted_path(folder)


if sys.platform == "win32":
    # Windows keeps permissions in access lists, which Python cannot read. By default, those of a
    # user's profile admit only that user and the administrators.

    def _open_directly(path: str, flags: int) -> int:
        if Path(path).is_symlink():
            raise OSError("the file is a link")
        return os.open(path, flags)

    def _has_trusted_path(folder: Path) -> bool:
        return folder.resolve().is_relative_to(Path.home().resolve())

    def _is_protected(file: Path | int, status: os.stat_result) -> bool:
        return True

else:
    import grp
    import pwd

    def _open_directly(path: str, flags: int) -> int:
        """Open a file without following a link, and without waiting if it is a named pipe."""
        return os.open(path, flags | os.O_NOFOLLOW | os.O_NONBLOCK)

    def _has_trusted_path(folder: Path) -> bool:
        """Check each folder and link from the root down, so that none can change once checked."""
        folder = folder.absolute()
        for path in (*reversed(folder.parents), folder):
            status = path.lstat()
            if stat.S_ISLNK(status.st_mode):
                is_safe = _has_trusted_path(path.parent / path.readlink())
            else:
                # In a sticky folder, such as /tmp, users cannot replace each other's entries.
                is_safe = bool(status.st_mode & stat.S_ISVTX) or _is_protected(path, status)
            if not (is_safe and _has_trusted_owner(status)):
                return False
        return True

    def _is_protected(file: Path | int, status: os.stat_result) -> bool:
        """Tell whether the owner and the mode keep other users from writing."""
        if not _has_trusted_owner(status) or status.st_mode & stat.S_IWOTH:
            return False
        if not status.st_mode & stat.S_IWGRP:
            return True
        return _is_private_group(status.st_gid, status.st_uid) and not _has_access_list(file)

    def _has_trusted_owner(status: os.stat_result) -> bool:
        return status.st_uid in (0, os.geteuid())

    @cache
    def _is_private_group(gid: int, uid: int) -> bool:
        """Tell whether a group is named after a user and has no other member.

        Many systems give each user such a group, and a umask of 002 that lets it write.
        """
        try:
            group, user = grp.getgrgid(gid), pwd.getpwuid(uid)
        except KeyError:
            return False
        return (
            {group.gr_name, *group.gr_mem} == {user.pw_name}
            # A group's entry does not list the users whose primary group it is.
            and all(one.pw_uid == uid for one in pwd.getpwall() if one.pw_gid == gid)
        )

    def _has_access_list(file: Path | int) -> bool:
        """On Linux, the group's write bit also stands for any user whom an access list names."""
        try:
            return sys.platform == "linux" and bool(os.getxattr(file, "system.posix_acl_access"))
        except OSError:
            return False
