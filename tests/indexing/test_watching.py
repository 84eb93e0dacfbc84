"""`Index.watch`, on real files and the system's own notifications."""

import gc
import json
import os
import shutil
import threading
import time
from contextlib import ExitStack, closing

import pytest

import mathgrep
from mathgrep.indexing import backlog, notifications, watching
from mathgrep.indexing.notifications import Interest
from mathgrep.store.embedded import background
from mathgrep.store.embedded.writer import EmbeddedWriter

PATIENCE = 60


class Watch:
    """Runs a watcher in the test's own thread, so that it only works when it is asked to."""

    def __init__(self, stack, index, *paths, **options):
        self.index, stop = index, threading.Event()
        timer = threading.Timer(PATIENCE, stop.set)
        timer.start()
        stack.callback(timer.cancel)
        self.updates = stack.enter_context(closing(index.watch(*paths, stop=stop, **options)))
        self.first = next(self.updates)

    def until(self, word, *names):
        """Go on until exactly the files with these names have the word."""
        while sorted(os.path.basename(one) for one in self.holders(word)) != sorted(names):  # noqa: PTH119
            next(self.updates)

    def holders(self, word):
        return {hit.path for hit in self.index.search(word, k=1000, by="document")}

    def then(self, change):
        """Make a change once the watcher is at rest, so that only a notification can reveal it."""
        watcher = self.updates.gi_frame.f_locals["self"]
        wait = watcher._wait

        def at_rest(patience):
            if patience == float("inf"):
                watcher._wait = wait
                change()
            return wait(patience)

        watcher._wait = at_rest
        return self


@pytest.fixture
def watch(index):
    with ExitStack() as stack:
        yield lambda *paths, **options: Watch(stack, index, *paths, **options)


@pytest.fixture
def notes(tmp_path):
    write(tmp_path / "notes" / "a.md", "Apples, $a+1$.")
    return tmp_path / "notes"


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def save_by_rename(path, text):
    write(path.with_name(".saving"), text)
    path.with_name(".saving").replace(path)


@pytest.mark.parametrize("watches_trees", [False, True])
def test_it_follows_saves_and_folders_that_come_and_go(
    watch, notes, tmp_path, monkeypatch, watches_trees
):
    monkeypatch.setattr(notifications, "_WATCHES_TREES", watches_trees)
    write(tmp_path / "outside" / "deep" / "b.md", "Pears")
    one = watch(notes)
    assert one.first.added == 1
    one.then(lambda: save_by_rename(notes / "a.md", "Plums")).until("plums", "a.md")
    one.then(lambda: (tmp_path / "outside").rename(notes / "in")).until("pears", "b.md")
    one.then(lambda: write(notes / "in" / "deep" / "b.md", "Figs")).until("figs", "b.md")
    one.then(lambda: (notes / "in").rename(tmp_path / "away")).until("figs")


def test_it_follows_a_named_file_and_the_macros_from_elsewhere(watch, tmp_path):
    (tmp_path / ".git").mkdir()
    write(tmp_path / "macros" / "own.tex", r"\def\z{p+q}")
    write(paper := tmp_path / "paper" / "main.tex", r"\input{../macros/own} Limes $\z$")
    one = watch(paper)
    one.then(lambda: save_by_rename(paper, r"\input{../macros/own} Dates $\z$"))
    one.until("dates", "main.tex")
    next(one.then(lambda: save_by_rename(tmp_path / "macros" / "own.tex", r"\def\z{p-q}")).updates)
    assert one.index.search("$p-q$", match="identical")


def test_a_table_that_loses_its_header_or_is_deleted_is_dropped(watch, notes):
    for name in "a.csv", "b.csv":
        write(notes / name, f"id,text\n{name},Pears\n")
    one = watch(notes)
    one.then(lambda: save_by_rename(notes / "a.csv", "time,load\n")).until("pears", "b.csv")
    one.then((notes / "b.csv").unlink).until("pears")


def test_at_rest_nothing_of_an_update_is_kept_open(watch, notes, request):
    def writers():
        return {id(one) for one in gc.get_objects() if type(one) is EmbeddedWriter}

    def edit():
        left.update(writers() - earlier)
        save_by_rename(notes / "a.md", "Plums")

    gc.collect()
    gc.disable()
    request.addfinalizer(gc.enable)
    earlier, left = writers(), set()
    watch(notes).then(edit).until("plums", "a.md")
    assert not left


def test_a_source_that_is_moved_away_is_kept_until_it_is_back(watch, notes, tmp_path):
    one, away = watch(notes), tmp_path / "away"
    changes = next(one.then(lambda: notes.rename(away)).updates)
    assert ("is gone" in changes.warnings[0].reason, changes.removed) == (True, 0)
    write(away / "b.md", "Pears")
    one.then(lambda: away.rename(notes)).until("pears", "b.md")


def test_a_source_that_was_emptied_may_be_filled_again(watch, notes):
    one = watch(notes)
    one.then(lambda: ((notes / "new").mkdir(), (notes / "a.md").unlink()))
    assert next(one.updates).warnings
    one.then(lambda: write(notes / "new" / "b.md", "Pears")).until("pears", "b.md")


def test_a_source_that_becomes_a_link_is_not_followed(watch, notes, tmp_path):
    write(tmp_path / "private" / "a.md", "Secret")
    one = watch(notes)
    shutil.rmtree(notes)
    notes.symlink_to(tmp_path / "private")
    assert "through a link" in next(one.updates).warnings[0].reason
    assert not one.holders("secret")


def test_under_follow_it_watches_where_links_lead(watch, notes, tmp_path):
    write(tmp_path / "folder" / "b.md", "Pears")
    write(tmp_path / "alone" / "c.md", "Pears")
    (notes / "folder").symlink_to(tmp_path / "folder")
    (notes / "c.md").symlink_to(tmp_path / "alone" / "c.md")
    one = watch(notes, follow=True)
    one.then(lambda: write(tmp_path / "folder" / "b.md", "Figs")).until("figs", "b.md")
    one.then(lambda: save_by_rename(tmp_path / "alone" / "c.md", "Plums")).until("plums", "c.md")


def test_what_is_removed_or_ignored_meanwhile_stays_out(watch, notes, tmp_path):
    write(tmp_path / "other" / "inner" / "b.md", "Apples")
    write(notes / "c.md", "Apples")
    one = watch(notes, tmp_path / "other" / "inner")
    mathgrep.Index(one.index.location).remove(tmp_path / "other")
    one.then(lambda: write(notes / ".gitignore", "c.md")).until("apples", "a.md")


def test_a_half_written_file_costs_nothing_and_is_read_once(watch, notes):
    record = json.dumps({"id": "r", "text": "Cherries"})
    write(records := notes.parent / "records.jsonl", record)
    one = watch(notes, records)
    write(records, record[:-5])
    write(notes / "paper.pdf", "%PDF-1.7\n1 0 obj")
    assert len(next(one.updates).skipped) == 2
    assert one.holders("cherries")
    changes = next(one.then(lambda: write(notes / "b.md", "Pears")).updates)
    assert (changes.added, changes.skipped) == (1, [])
    one.then(lambda: write(records, record.replace("Cherries", "Figs")))
    one.until("figs", "records.jsonl")


def test_much_text_is_searchable_in_stages_and_a_change_meanwhile_is_seen(
    index, watch, notes, monkeypatch
):
    monkeypatch.setattr(backlog, "_FIRST_STAGE_BYTES", 10_000)
    for number in range(200):
        write(notes / f"{number}.md", f"Pears, $x^{number}$")
    index.add()
    sizes, shares = set(), []

    def progress(done, total):
        if index.info().documents and len(sizes) == 1:
            write(notes / "199.md", "Figs")
        sizes.add(index.info().documents)
        shares.append(done / total if total else 1)

    one = watch(notes, progress=progress)
    assert (one.first.added, one.first.unchanged) == (201, 0)
    assert len(sizes - {0, 201}) >= 2
    assert shares.index(1) == len(shares) - 1
    one.until("figs", "199.md")


def test_a_folder_that_is_away_while_it_is_read_is_read_when_it_is_back(watch, notes, monkeypatch):
    write(notes / "sub" / "b.md", "Pears")
    choose = backlog.Backlog.next_stage

    def choose_and_move(*own, **options):
        monkeypatch.undo()
        chosen = choose(*own, **options)
        (notes / "sub").rename(notes.parent / "away")
        return chosen

    monkeypatch.setattr(backlog.Backlog, "next_stage", choose_and_move)
    one = watch(notes)
    assert (one.first.added, one.first.skipped) == (1, [])
    (notes.parent / "away").rename(notes / "sub")
    one.until("pears", "b.md")


def test_it_waits_for_another_writer(index, watch, notes, caplog, monkeypatch):
    one, writing = watch(notes), ExitStack()
    writing.enter_context(index._store._data.locked())
    after = watching.Watcher._back_off
    monkeypatch.setattr(
        watching.Watcher, "_back_off", lambda *own: (writing.close(), after(*own))[1]
    )
    write(notes / "b.md", "Pears")
    one.until("pears", "b.md")
    assert caplog.messages == ["waiting for another process that is updating the index"]


@pytest.mark.skipif(os.name != "posix", reason="other systems have no such names")
def test_a_name_that_is_not_text_does_not_end_the_watch(watch, notes):
    one = watch(notes)
    changes = next(one.then(lambda: write(notes / os.fsdecode(b"\xff.md"), "Figs")).updates)
    assert "not valid text" in changes.skipped[0].reason
    one.then(lambda: write(notes / "b.md", "Pears")).until("pears", "b.md")


@pytest.mark.parametrize("failure", [OSError("watch limit"), RuntimeError("Too many open files")])
def test_a_system_that_has_no_watches_left_is_an_error(watch, notes, monkeypatch, failure):
    def refuse(*_folders, **_options):
        raise failure
        yield

    monkeypatch.setattr(notifications.watchfiles, "watch", refuse)
    with pytest.raises(mathgrep.Error, match="cannot watch"):
        watch(notes)


def test_only_what_could_be_indexed_counts(notes):
    (notes / "idx" / "mathgrep-format-2").mkdir(parents=True)
    interest = Interest.of([notes, notes / "idx"], [notes.parent / "macros.sty"])
    counting = ["b.md", "paper.pdf", ".gitignore", "idx", "../macros.sty", "."]
    others = [".mathgrep", "idx/mathgrep-format-2", "a.aux", ".a.md", "../b.md", ".git/x.md"]
    for name in counting + others:
        assert interest.includes(notes.joinpath(name).resolve()) == (name in counting), name


def has_marks(index):
    return any(index.location.rglob("*.del")) or any(index.location.rglob(".purge-*"))


@pytest.fixture
def purging(watch, notes, monkeypatch):
    """A watcher that has committed an edit, and left its purge to the background."""
    monkeypatch.setattr(background, "_SMALL_BYTES", 0)
    write(notes / "b.md", "Pears")
    write(notes / "c.md", "Pears")
    one = watch(notes)
    write(notes / "a.md", "Plums")
    one.until("apples")
    assert has_marks(one.index)
    return one


def test_removed_text_is_purged_while_the_watch_goes_on(purging, notes):
    def once_purged():
        end = time.monotonic() + PATIENCE
        while has_marks(purging.index) and time.monotonic() < end:
            time.sleep(0.05)
        write(notes / "b.md", "Figs")

    write(notes / "c.md", "Dates")
    purging.until("dates", "c.md")
    threading.Thread(target=once_purged).start()
    purging.until("figs", "b.md")
    assert purging.index.info().documents == 3


def test_removed_text_is_purged_when_the_watch_ends(purging):
    purging.updates.close()
    assert not has_marks(purging.index)
    assert purging.holders("plums")


def test_any_update_does_the_purge_that_a_watcher_left(purging):
    purging.updates.gi_frame.f_locals["self"]._purge._thread.join()
    assert mathgrep.Index(purging.index.location).update().unchanged == 3
    assert not has_marks(purging.index)
