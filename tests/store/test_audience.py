"""An index is never readable by someone who cannot read a file in it."""

import os
import struct
from pathlib import Path

import pytest
from old_indexes import unpacked

from mathgrep import Error, Index
from mathgrep.store.embedded import audience
from mathgrep.store.migrations import migration_of

STRANGER = 61001
PUBLIC, GROUP, PRIVATE = (0o755, {0o644}), (0o750, {0o640}), (0o700, {0o600})
as_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can give files away")


@pytest.fixture(autouse=True)
def _usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


def modes(index):
    (data,) = index.location.iterdir()
    return data.stat().st_mode & 0o777, {file.stat().st_mode & 0o777 for file in data.iterdir()}


def set_acl(path, user, rights, *, group, others, name=audience.ACL):
    anyone = 2**32 - 1
    entries = [(1, 7, anyone), (2, rights, user), (4, group, anyone), (16, 5, anyone)]
    packed = (struct.pack("<HHI", *entry) for entry in [*entries, (32, others, anyone)])
    try:
        os.setxattr(path, name, struct.pack("<I", 2) + b"".join(packed))
    except (AttributeError, OSError):
        pytest.skip("there are no access control lists here")


@pytest.fixture
def notes(write):
    write("notes/macros.sty", r"\newcommand{\key}{42}")
    write("notes/main.tex", r"\usepackage{macros}\begin{document}$\key$\end{document}")
    write("notes/deep/er/a.md", "$x^2$")
    return Path("notes")


@pytest.mark.parametrize("later", [False, True])
@pytest.mark.parametrize(
    ("path", "mode", "expected"),
    [
        ("main.tex", 0o444, PUBLIC),
        ("main.tex", 0o640, GROUP),
        ("main.tex", 0o600, PRIVATE),
        ("main.tex", 0o604, PRIVATE),
        ("macros.sty", 0o600, PRIVATE),
        ("deep", 0o711, PUBLIC),
        ("deep", 0o750, GROUP),
        ("deep", 0o744, PRIVATE),
        (".", 0o700, PRIVATE),
    ],
)
def test_it_is_as_closed_as_the_way_to_its_text(index, notes, write, path, mode, expected, later):
    if later:
        index.add(notes)
    (notes / path).chmod(mode)
    index.add(write("other.md", "$y$") if later else notes)
    assert modes(index) == expected


def test_a_link_is_as_closed_as_its_target(index, notes, write):
    target = write("closed/a.md", "$z$")
    target.parent.chmod(0o700)
    (notes / "link.md").symlink_to(target)
    index.add(notes, follow=True)
    assert modes(index) == PRIVATE


def test_an_update_that_changes_nothing_closes_it_and_only_its_owner_opens_it(index, notes):
    index.add(notes)
    (notes / "deep").chmod(0o700)
    assert (index.update().unchanged, modes(index)) == (2, PRIVATE)
    index.remove(notes / "deep")
    assert modes(index) == PRIVATE
    for path in index.location.rglob("*"):
        path.chmod(0o755 if path.is_dir() else 0o644)
    index.add({"id": "a", "latex": "x"})
    assert modes(index) == PUBLIC


def test_nothing_can_be_read_while_it_is_written(index, notes):
    def look(*_):
        (draft,) = index.location.glob("*/.draft-*")
        seen.add(draft.stat().st_mode & 0o777)

    seen = set()
    index.add(notes, progress=look)
    assert seen == {0o700}


def test_the_umask_counts_for_records_but_not_for_files(index, notes, write):
    index.add(notes)
    file = write("b.md", "$y$")
    os.umask(0o077)
    index.add(file)
    assert modes(index) == PUBLIC
    index.add({"id": "a", "latex": "x"})
    assert modes(index) == PRIVATE


def test_a_repair_keeps_it_closed(index, notes):
    (notes / "main.tex").chmod(0o600)
    index.add(notes)
    (notes / "main.tex").unlink()
    for file in index.location.glob("*/*.idx"):
        file.unlink()
    index.add([])
    assert (index.info().documents, modes(index)) == (2, PRIVATE)


@pytest.mark.parametrize(
    ("rights", "group", "others", "expected"),
    [(4, 4, 4, PUBLIC), (0, 4, 4, PRIVATE), (4, 0, 0, PRIVATE), (4, 4, 0, GROUP)],
)
def test_a_files_access_list_counts(index, notes, rights, group, others, expected):
    set_acl(notes / "main.tex", STRANGER, rights, group=group, others=others)
    index.add(notes)
    assert modes(index) == expected


def test_a_user_on_the_indexs_own_list_counts(index, notes):
    index.location.mkdir()
    set_acl(index.location, STRANGER, 5, group=5, others=0, name="system.posix_acl_default")
    (notes / "main.tex").chmod(0o640)
    index.add(notes)
    assert modes(index) == PRIVATE


@as_root
def test_another_group_is_not_the_files_group(index, notes):
    os.chown(notes / "main.tex", -1, STRANGER)
    (notes / "main.tex").chmod(0o640)
    index.add(notes)
    assert modes(index) == PRIVATE


@as_root
def test_a_file_that_the_indexs_owner_cannot_read_is_refused(index, notes, write):
    index.add(notes)
    for path in index.location.rglob("*"):
        os.chown(path, STRANGER, STRANGER)
    index.add(write("open.md", "$y$"))
    assert {path.stat().st_uid for path in index.location.glob("*/*")} == {STRANGER}
    write("closed.md", "$z$").chmod(0o600)
    with pytest.raises(Error, match=r"its owner cannot read closed\.md"):
        index.add("closed.md")
    assert index.info().documents == 3


def test_an_index_that_cannot_be_closed_takes_no_private_file(index, notes, write, monkeypatch):
    index.add(notes)
    write("closed.md", "$z$").chmod(0o600)
    monkeypatch.setattr(Path, "chmod", lambda *_: None)
    with pytest.raises(Error, match="must be made private"):
        index.add("closed.md")
    assert index.info().documents == 2


def test_an_upgrade_closes_it(write):
    folder = unpacked()
    index = Index(folder)
    file = folder / min(migration_of(index._store).read().origins())
    write(os.path.normpath(file), "").chmod(0o600)
    index.info()
    assert modes(index) == PRIVATE
