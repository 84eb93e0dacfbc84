"""Who may read an index: only those who can read every file that went into it.

A file's owner is left out of account, because an owner can always change the mode. Where the groups
of the index and of a file differ, nothing is assumed about their members.
"""

import os
import stat
import struct
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

ACL = "system.posix_acl_access"
PRIVATE = stat.S_IRWXG | stat.S_IRWXO
_READ, _ENTER = 4, 1
# These are the tags of the entries in an access control list on Linux.
_USER, _OWN_GROUP, _GROUP, _OTHERS = 2, 4, 8, 32

Principal = tuple[int, int]
"""A user or a group: its tag and its number."""
_EVERYONE = _OTHERS, 0


def rights_to_withhold(data: Path, inputs: Iterable[str]) -> int:
    """The bits of its mode that this data folder must lose, if it holds text from these files."""
    if sys.platform == "win32" or not (mode := data.stat().st_mode) & PRIVATE:
        return 0
    group_class = {who for who, rights in _entries(str(data)).items() if rights} - {_EVERYONE}
    withheld = 0
    for _, admitted in _obstacles(data, inputs):
        if _EVERYONE not in admitted:
            withheld |= stat.S_IRWXO if group_class <= admitted else PRIVATE
            if withheld == PRIVATE:
                break
    return withheld if withheld & mode else 0


def rights_withheld_by_umask(scratch: Path) -> int:
    """The rights of those who could not read a file that this process wrote in this folder."""
    probe = scratch / "probe"
    probe.touch()  # To ask for the umask would change it for a moment, for every thread.
    return rights_of_non_readers(probe.stat().st_mode)


def rights_of_non_readers(mode: int) -> int:
    """All the bits of the group and of the others, if this mode does not let them read."""
    return stat.S_IRWXG * (not mode & stat.S_IRGRP) | stat.S_IRWXO * (not mode & stat.S_IROTH)


def hidden_from_owner(data: Path, inputs: Iterable[str]) -> str | None:
    """A file or folder that keeps the owner of this data folder from reading one of these files."""
    if sys.platform == "win32" or (owner := data.stat().st_uid) in (0, os.geteuid()):
        return None
    groups = groups_of(owner) or [data.stat().st_gid]
    roles = {_EVERYONE, (_USER, owner), *((_GROUP, group) for group in groups)}
    barred = (path for path, admitted in _obstacles(data, inputs) if roles.isdisjoint(admitted))
    return next(barred, None)


def groups_of(user: int) -> list[int]:
    """A user's groups, or none if the account is unknown, as it may be in a container."""
    if sys.platform != "win32":
        import pwd

        with suppress(KeyError):
            account = pwd.getpwuid(user)
            return os.getgrouplist(account.pw_name, account.pw_gid)
    return []


def _obstacles(data: Path, inputs: Iterable[str]) -> Iterable[tuple[str, set[Principal]]]:
    """Each file, and each folder on the way to it, with those whom it admits.

    A folder that also lies on the way to the index guards the two alike, and is left out.
    """
    passed = {str(folder) for folder in data.resolve().parents}
    real_folders: dict[str, str] = {}
    for given in inputs:
        folder, name = os.path.split(given)
        if folder not in real_folders:
            real_folders[folder] = os.path.realpath(folder)
        file = os.path.join(real_folders[folder], name)  # noqa: PTH118
        if os.path.islink(file):  # noqa: PTH114
            file = os.path.realpath(file)
        yield file, _admitted(file, _READ)
        for start in os.path.dirname(file), real_folders[folder]:  # noqa: PTH120
            above = start
            while above not in passed:
                passed.add(above)
                yield above, _admitted(above, _ENTER)
                above = os.path.dirname(above)  # noqa: PTH120


def _admitted(path: str, right: int) -> set[Principal]:
    """Those who surely have this right. One user who is denied it may be in any group."""
    try:
        entries, owner = _entries(path), os.stat(path).st_uid  # noqa: PTH116
    except (FileNotFoundError, NotADirectoryError):
        return {_EVERYONE}  # Rights are never given back, so what it once took away stays away.
    except OSError:
        return set()
    admitted = {who for who, rights in entries.items() if rights & right}
    if denied := entries.keys() - admitted:
        admitted.discard(_EVERYONE)
    if any(tag == _USER for tag, _ in denied):
        admitted = {who for who in admitted if who[0] == _USER}
    return admitted | {(_USER, owner)}


def _entries(path: str) -> dict[Principal, int]:
    """The rights of all but the owner, from the mode and any access control list."""
    status = os.stat(path)  # noqa: PTH116
    group_rights = status.st_mode >> 3 & 7  # With a list, these bits limit its entries.
    entries = {_EVERYONE: status.st_mode & 7, (_GROUP, status.st_gid): group_rights}
    if sys.platform == "linux":
        with suppress(OSError):
            for tag, rights, number in struct.iter_unpack("<HHI", os.getxattr(path, ACL)[4:]):
                if tag in (_USER, _GROUP, _OWN_GROUP):
                    who = (_GROUP, status.st_gid) if tag == _OWN_GROUP else (tag, number)
                    entries[who] = rights & group_rights
    return entries
