"""Whatever happens during the upgrade of a folder, the old index or the new one is whole."""

import os
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
import tantivy
from old_indexes import DOCUMENTS, fresh, seen_in, unpacked

from mathgrep import Error, Index
from mathgrep.indexing import rebuild, upgrade
from mathgrep.runtime.workers import Workers
from mathgrep.store.protocol import FORMAT
from mathgrep.store.values import record_key

OLD, NEW = "mathgrep-format-1", f"mathgrep-format-{FORMAT}"
RECORD = {"id": "new", "latex": "q^9"}
OWNER, COLLEAGUE, TEAM = 61001, 61002, 61003

KILL_AT = """
import os, pkgutil, signal, sys, mathgrep
owner, name = sys.argv[1].rsplit(".", 1)
original = getattr(owner := pkgutil.resolve_name(owner), name)
def kill(*args, **kwargs):
    if os.path.exists(sys.argv[2]):
        os.kill(os.getpid(), signal.SIGKILL)
    return original(*args, **kwargs)
setattr(owner, name, kill)
mathgrep.Index().info()
"""
AS_USER = """
import os, pwd, sys, mathgrep
mathgrep.Index().info()  # This imports all that an upgrade needs, which the user may not read.
user, *groups = map(int, sys.argv[2:])
os.setgroups(groups), os.setgid(user), os.setuid(user), os.umask(0o077)
print(mathgrep.Index(sys.argv[1]).info().documents)
"""


@pytest.fixture
def folder():
    return unpacked()


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def contents(folder):
    return {file.name: file.read_bytes() for file in (folder / OLD).iterdir()}


def access(path):
    return path.stat().st_uid, path.stat().st_gid, path.stat().st_mode & 0o7777


def set_access(folder, folder_mode, file_mode, owner=-1, group=-1):
    for path in folder, *folder.rglob("*"):
        os.chown(path, owner, group)
        path.chmod(folder_mode if path.is_dir() else file_mode)


def kill_at(step, once_there_is="."):
    command = [sys.executable, "-c", KILL_AT, step, once_there_is]
    killed = subprocess.run(command, capture_output=True)
    assert killed.returncode == -signal.SIGKILL


@pytest.mark.parametrize(
    "step",
    [
        "mathgrep.store.embedded.writer.EmbeddedWriter.stamp",
        "mathgrep.store.migrations.folder.sync",
    ],
)
def test_a_kill_before_the_commit_leaves_the_old_index(folder, step):
    before = contents(folder)
    kill_at(step)
    assert (contents(folder), len(names(folder))) == (before, 2)
    assert Index().info().documents == DOCUMENTS
    assert names(folder) == [NEW]


@pytest.mark.parametrize(
    "step", ["mathgrep.store.migrations.folder.FolderMigration._retire_old", "shutil.rmtree"]
)
def test_what_a_kill_after_the_commit_leaves_goes_with_the_next_update(folder, step):
    kill_at(step, once_there_is=folder / NEW)
    assert NEW in names(folder)
    assert len(names(folder)) == 2
    assert Index().add(RECORD).added == 1
    assert (names(folder), Index().info().documents) == ([NEW], DOCUMENTS + 1)


def test_an_old_index_that_is_restored_beside_the_new_one_is_kept(folder):
    Index().info()
    unpacked()
    Index().add(RECORD)
    assert names(folder) == [OLD, NEW]


def test_without_room_it_is_searched_in_memory(folder):
    def run(*words):
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

        command = [sys.executable, "-m", "mathgrep", *words]
        return subprocess.run(command, preexec_fn=limit, capture_output=True, text=True)

    fresh()  # The kernels cannot be compiled under the limit.
    before, search, removal = contents(folder), run("search", "x^3+y^3"), run("remove", "cube")
    assert (search.returncode, removal.returncode) == (0, 2)
    assert search.stdout.startswith("cube")
    assert "rebuilt in memory" in search.stderr
    assert "cannot be upgraded" in removal.stderr
    assert (names(folder), contents(folder)) == ([OLD], before)


def test_a_full_disk_is_not_even_tried(folder, monkeypatch, caplog):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=0))
    assert Index().info().documents == DOCUMENTS
    assert ["the disk is full" in line for line in caplog.messages] == [True]


def test_a_copy_that_would_not_fit_in_memory_is_not_begun(folder, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)
    monkeypatch.setattr(rebuild, "_BYTES_PER_ROW", 2**60)
    with pytest.raises(Error, match=r"cannot be upgraded .* too large"):
        Index().info()


def test_a_read_only_index_is_searched_until_someone_else_upgrades_it(folder, monkeypatch, caplog):
    reader, before, expected = Index(), contents(folder), seen_in(fresh())
    with monkeypatch.context() as patch:
        patch.setattr(os, "access", lambda *_: False)  # No mode would stop the superuser.
        for change in (lambda: reader.add(RECORD)), (lambda: reader.remove("cube")):
            with pytest.raises(Error, match=r"cannot be upgraded \(no permission\)"):
                change()
        assert seen_in(reader) == expected
    assert ["rebuilt in memory" in line for line in caplog.messages] == [True]
    assert (names(folder), contents(folder)) == ([OLD], before)
    Index().add(RECORD)
    assert reader.search("q^9")[0].id == "new"


def test_threads_and_processes_that_start_at_once_upgrade_it_once(folder, caplog):
    command, shared = [sys.executable, "-m", "mathgrep", "info"], Index()
    with ThreadPoolExecutor(6) as pool:
        runs = [pool.submit(subprocess.run, command, capture_output=True, text=True) for _ in "ab"]
        while len(names(folder)) == 1 and not runs[0].done():
            threading.Event().wait(0.005)
        totals = list(pool.map(Index.info, [shared, shared, Index(), Index()]))
    assert [one.documents for one in totals] == [DOCUMENTS] * 4
    assert [run.result().returncode for run in runs] == [0, 0]
    said = "".join([caplog.text, *(run.result().stderr for run in runs)])
    assert (said.count("upgrading the index"), names(folder)) == (1, [NEW])


def test_it_waits_for_an_update_by_the_old_release(folder, monkeypatch, caplog):
    """The old release holds tantivy's writer lock. Here it removes a record."""

    def finish_the_update(_seconds):
        writer.delete_documents_by_query(tantivy.Query.term_query(old.schema, "record", cube))
        writer.commit()
        writer.wait_merging_threads()

    old, cube = tantivy.Index.open(str(folder / OLD)), record_key("cube")
    writer = old.writer(15_000_000, 1)
    monkeypatch.setattr(upgrade, "time", SimpleNamespace(sleep=finish_the_update))
    assert Index().info().documents == DOCUMENTS - 1
    assert "waiting for another process" in caplog.text


def test_the_old_release_cannot_write_meanwhile(folder, monkeypatch):
    def rebuild_with_a_rival(*arguments):
        with pytest.raises(ValueError, match="LockBusy"):
            tantivy.Index.open(str(folder / OLD)).writer(15_000_000, 1)
        rebuilt.append(original(*arguments))

    original, rebuilt = rebuild.rebuild, []
    monkeypatch.setattr(rebuild, "rebuild", rebuild_with_a_rival)
    assert (Index().info().documents, len(rebuilt)) == (DOCUMENTS, 1)


def test_a_document_that_kills_its_worker_is_not_dropped(folder, monkeypatch):
    monkeypatch.setattr(Workers, "run", lambda _, jobs: ((tag, None) for tag, _ in jobs))
    with pytest.raises(Error, match="died"):
        Index().info()
    assert names(folder) == [OLD]


def test_a_damaged_old_index_is_left_as_it_is(folder):
    (rows,) = folder.glob("*/*.store")
    rows.write_bytes(b"?" * 40 + rows.read_bytes()[40:])
    before = contents(folder)
    with pytest.raises(Error, match="is damaged") as refusal:
        Index().info()
    assert "delete" not in str(refusal.value)
    assert (names(folder), contents(folder)) == ([OLD], before)


@pytest.mark.parametrize("modes", [(0o700, 0o644), (0o755, 0o600), (0o2775, 0o664)], ids=str)
def test_it_keeps_its_modes(folder, modes):
    set_access(folder, *modes)
    Index().info()
    assert access(folder / NEW)[2] == modes[0]
    assert {access(file)[2] for file in (folder / NEW).iterdir()} == {modes[1]}


def test_what_a_kill_leaves_of_a_private_index_is_private(folder):
    set_access(folder, 0o755, 0o600)
    kill_at("mathgrep.store.embedded.writer.EmbeddedWriter.stamp")
    assert [access(path)[2] for path in folder.iterdir() if path.name != OLD] == [0o700]


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as other users")
@pytest.mark.parametrize(
    ("modes", "user", "files_after"),
    [
        pytest.param((0o750, 0o640), [0], (OWNER, TEAM, 0o640), id="root"),
        pytest.param((0o770, 0o660), [COLLEAGUE, TEAM], (COLLEAGUE, TEAM, 0o660), id="colleague"),
        pytest.param((0o750, 0o640), [OWNER], (OWNER, OWNER, 0o600), id="owner outside the group"),
        pytest.param((0o755, 0o644), [COLLEAGUE, TEAM], None, id="reader"),
    ],
)
def test_whoever_upgrades_it_the_owner_keeps_it(folder, modes, user, files_after):
    with tempfile.TemporaryDirectory() as place:
        shared = unpacked(folder=place)
        set_access(shared, *modes, OWNER, TEAM)
        command = [sys.executable, "-c", AS_USER, place, *map(str, user)]
        assert int(subprocess.run(command, stdout=subprocess.PIPE).stdout) == DOCUMENTS
        assert names(shared) == [NEW if files_after else OLD]
        assert set(map(access, shared.glob("*/*"))) == {files_after or (OWNER, TEAM, modes[1])}
