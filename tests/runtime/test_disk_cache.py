"""The cache of machine code reads nothing that another user could have written."""

import os
import struct
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from mathgrep.runtime.compiled import disk, permissions

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="these are POSIX permissions")

FOLDER = Path("home/cache")
FILE = FOLDER / "kernel.o"
STRANGER = 54321


@pytest.fixture(autouse=True)
def folders(monkeypatch):
    folders = [FOLDER]
    monkeypatch.setattr(disk, "_folders", lambda: folders)
    assert disk.write(FILE.name, b"code")
    return folders


@pytest.fixture
def group(monkeypatch):
    """Make the files' group a private one. A test may then change its name, members or users."""
    me = SimpleNamespace(pw_name="me", pw_uid=os.geteuid(), pw_gid=FILE.stat().st_gid)
    group = SimpleNamespace(gr_name="me", gr_mem=[], users=[me])
    monkeypatch.setattr("grp.getgrgid", lambda _: group)
    monkeypatch.setattr("pwd.getpwuid", lambda _: me)
    monkeypatch.setattr("pwd.getpwall", lambda: group.users)
    permissions._is_private_group.cache_clear()
    yield group
    permissions._is_private_group.cache_clear()


def is_loaded():
    return list(disk.read(FILE.name)) == [b"code"]


def give_away(path):
    if os.geteuid():
        pytest.skip("only root can give a file to another user")
    os.lchown(path, STRANGER, -1)


each_level = pytest.mark.parametrize("path", [FILE, FOLDER, FOLDER.parent], ids=str)


@each_level
def test_what_anyone_can_write_is_refused(path):
    assert is_loaded()
    path.chmod(0o757)
    assert not is_loaded()


@each_level
def test_what_another_user_owns_is_refused(path):
    give_away(path)
    assert not is_loaded()


def test_what_root_wrote_serves_other_users(monkeypatch):
    is_root = os.geteuid() == 0
    monkeypatch.setattr(os, "geteuid", lambda: STRANGER)
    assert is_loaded() == is_root
    assert FILE.stat().st_mode & 0o777 == 0o644


@each_level
def test_a_private_group_may_write(path, group):
    path.chmod(0o775)
    assert is_loaded()


@each_level
@pytest.mark.parametrize("sharing", ["name", "member", "primary group"])
def test_a_shared_group_may_not_write(path, group, sharing):
    path.chmod(0o775)
    if sharing == "name":
        group.gr_name = "staff"
    elif sharing == "member":
        group.gr_mem = ["me", "you"]
    else:
        group.users.append(SimpleNamespace(pw_uid=STRANGER, pw_gid=path.stat().st_gid))
    assert not is_loaded()


@each_level
def test_an_access_list_that_lets_another_user_write_is_refused(path, group):
    # Linux's format: a version, then a tag, permissions and an id for the owner, a named user, the
    # group, the mask and everyone else.
    entries = (1, 7, -1), (2, 7, STRANGER), (4, 5, -1), (16, 7, -1), (32, 5, -1)
    access_list = struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *one) for one in entries)
    try:
        os.setxattr(path, "system.posix_acl_access", access_list)
    except (AttributeError, OSError):
        pytest.skip("this file system has no POSIX access lists")
    assert not is_loaded()


def test_a_sticky_folder_may_be_above_the_cache_but_not_be_the_cache():
    FOLDER.parent.chmod(0o1777)
    assert is_loaded()
    FOLDER.chmod(0o1777)
    assert not is_loaded()


def test_a_link_in_place_of_the_file_is_neither_read_nor_written_through():
    FILE.symlink_to(FILE.rename("elsewhere").absolute())
    before = Path("elsewhere").read_bytes()
    assert not is_loaded()
    assert disk.write(FILE.name, b"other code")
    assert Path("elsewhere").read_bytes() == before


def test_a_linked_folder_is_judged_by_where_the_link_leads():
    Path("disk").mkdir(0o755)
    FOLDER.rename("disk/cache")
    FOLDER.symlink_to("../disk/cache")
    assert is_loaded()
    Path("disk").chmod(0o777)
    assert not is_loaded()


def test_another_users_link_in_a_sticky_folder_is_refused():
    FOLDER.symlink_to(FOLDER.rename("mine").absolute())
    FOLDER.parent.chmod(0o1777)
    assert is_loaded()
    give_away(FOLDER)
    assert not is_loaded()


def test_a_loop_of_links_is_refused():
    FOLDER.rename("gone")
    FOLDER.symlink_to(FOLDER.name)
    assert not is_loaded()
    assert not disk.write(FILE.name, b"code")


def test_a_named_pipe_is_refused_without_waiting():
    FILE.unlink()
    os.mkfifo(FILE, 0o600)
    assert not is_loaded()


def test_a_file_under_another_kernels_name_is_refused():
    FILE.rename(FOLDER / "other.o")
    assert list(disk.read("other.o")) == []


@pytest.mark.parametrize("umask", [0o000, 0o002, 0o022, 0o077], ids=oct)
def test_what_is_written_is_loaded_whatever_the_umask(folders, group, umask):
    group.gr_name = "staff"
    folders[:] = [Path("new/deep/cache")]
    before = os.umask(umask)
    try:
        assert disk.write(FILE.name, b"code")
    finally:
        os.umask(before)
    assert is_loaded()


def test_a_file_that_others_can_write_is_replaced():
    FILE.chmod(0o666)
    assert disk.write(FILE.name, b"code")
    assert is_loaded()


def test_nothing_is_created_in_a_shared_folder_and_the_next_one_is_used(folders):
    FOLDER.chmod(0o777)
    folders[:] = FOLDER / "inner", Path("private")
    assert disk.write(FILE.name, b"code")
    assert is_loaded()
    assert list(FOLDER.iterdir()) == [FILE]
