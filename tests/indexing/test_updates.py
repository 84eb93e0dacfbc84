import subprocess
import sys
from cProfile import Profile
from pathlib import Path
from random import Random

import inventing
import pytest

from mathgrep import Error, Index
from mathgrep.documents.readers import formats
from mathgrep.indexing.files import files_at

EXAMPLES = Path(__file__).parents[2] / "examples"


def contents(index, formulas):
    """All that can be seen of an index that holds some of these formulas."""
    seen = {}
    for latex in formulas:
        for hit in index.search(f"${latex}$", k=1):
            if hit.score == 1:
                seen[latex] = hit.id, hit.source, hit.path, hit.line, hit.count, hit.ids(100)
    return index.info(), seen


@pytest.mark.parametrize("seed", range(4))
def test_updates_leave_what_a_fresh_build_would(seed, write, tmp_path):
    random = Random(seed)
    formulas = [inventing.formula(random, 2) for _ in range(12)]

    def record(name):
        if random.random() < 0.5:
            return {"id": name, "latex": random.choice(formulas)}
        return {"id": name, "text": " and ".join(f"${f}$" for f in random.choices(formulas, k=3))}

    living, files = Index("living"), {}
    write("notes/always.txt", "A source that loses all its files would keep its documents.")
    for step in range(10):
        name = f"notes/{random.choice('abc')}.jsonl"
        if name in files and random.random() < 0.25:
            del files[name]
            (tmp_path / name).unlink()
        else:
            kept = [one for one in files.get(name, []) if random.random() < 0.7]
            new = [record(number) for number in random.sample(range(8), 3)]
            files[name] = list({one["id"]: one for one in random.sample(kept + new, 3)}.values())
            write(name, files[name])
        living.add("notes")
        fresh = Index(f"fresh{step}")
        fresh.add("notes")
        assert contents(living, formulas) == contents(fresh, formulas)


def test_changes_are_counted_in_documents(index, write):
    index.add(write("a.jsonl", inventing.records(["a", "b", "c"])))
    records = [{"id": "new", "latex": "d"}, *inventing.records(["a", "e"])]
    changes = index.add(write("a.jsonl", records))
    assert (changes.added, changes.updated, changes.removed, changes.unchanged) == (1, 1, 1, 1)
    assert index.search("a")[0].line == 2
    assert not index.search("c")


def test_a_second_writer_is_told_and_searches_go_on(index, write):
    index.add({"id": "old", "latex": "x^2"})
    seen = []

    def meanwhile(done, total):
        other = Index(index.location)
        with pytest.raises(Error, match="another process is updating"):
            other.add({"id": "other", "latex": "y"})
        seen.extend(hit.id for hit in other.search("x^2"))

    index.add(write("a.jsonl", inventing.records(["x^3"])), progress=meanwhile)
    assert seen == ["old"]
    assert index.info().documents == 2


def test_an_interrupted_update_changes_nothing_and_the_next_finishes(index, write):
    index.add({"id": "old", "latex": "x^2"})
    path = write("a.jsonl", inventing.records(f"x^{{{n}}}" for n in range(15_000)))

    def interrupt(done, total):
        if done == total:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        index.add(path, progress=interrupt)
    assert index.info().documents == 1
    assert index.add(path).added == 15_000


def test_a_script_needs_no_main_guard(index, write):
    write("a.jsonl", inventing.records(f"x^{{{n}}}" for n in range(15_000)))
    script = write("script.py", "import mathgrep\nprint(mathgrep.Index().add('a.jsonl').added)")
    result = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True)
    assert (result.stdout, result.stderr) == ("15000\n", "")


def test_the_index_holds_all_that_it_was_made_from(index):
    index.add(EXAMPLES)
    files = (file for file in files_at(EXAMPLES) if formats.is_readable(file.path))
    pieces = (piece for file in files for piece in formats.pieces(file.path, file.root))
    read = {document for piece in pieces for document in piece.read().documents}
    assert {document.as_read() for _, document, _ in index._store.snapshot().documents()} == read


def test_a_chapter_is_read_again_when_its_macros_change(index, write):
    main = r"\newcommand\f{%s}\begin{document}\input{chapter}\end{document}"
    write("thesis/chapter.tex", r"So $\f$.")
    write("thesis/other.tex", "And $y$.")
    index.add(write("thesis/main.tex", main % "x^2").parent)
    changes = index.add(write("thesis/main.tex", main % "x^3").parent)
    assert (changes.updated, changes.unchanged) == (2, 1)  # The main file keeps its macros too.
    assert [hit.latex for hit in index.search("x^2")] == ["x^3"]


@pytest.mark.parametrize("order", [("t/ch", "t"), ("t", "t/ch"), ("t", "t/ch/a.tex")])
def test_a_chapter_has_the_macros_of_the_widest_folder_given(index, write, order):
    write("t/main.tex", r"\newcommand\f{q+1}\begin{document}\input{ch/a}\end{document}")
    for number, path in enumerate(order):
        write("t/ch/a.tex", r"$\f$" + "." * number * (path != "t"))
        index.add(path)
    assert [hit.latex for hit in index.search("q+1")] == ["q+1"]


def test_a_hidden_folder_that_was_asked_for_stays_until_it_is_gone(index, write):
    hidden, _ = write("t/.drafts/a.txt", "$x$"), write("t/ignored.txt", "$y$")
    index.add("t", hidden.parent)
    write("t/.gitignore", "ignored.txt")
    assert (index.add("t").removed, index.search("x")[0].path) == (1, "t/.drafts/a.txt")
    hidden.unlink()
    assert index.add("t").removed == 1


def test_a_file_goes_with_the_target_of_its_link(index, write, tmp_path):
    (tmp_path / "t").mkdir()
    (tmp_path / "t/a.txt").symlink_to(write("real.txt", "$x$"))
    assert index.add("t", follow=True).added == 1
    (tmp_path / "real.txt").unlink()
    assert index.add("t").removed == 1


def test_records_in_a_folder_are_taken_whole_or_not_at_all(index, write):
    good = "".join(f'{{"id": {n}, "latex": "x", "note": "{"." * 1000}"}}\n' for n in range(200))
    changes = index.add(write("t/a.jsonl", good + "bad").parent)
    assert (changes.added, len(changes.skipped), index.info().documents) == (0, 1, 0)


def test_an_empty_path_is_not_the_current_folder(index, write):
    index.add(write("a.txt", "$x$"))
    for use in index.add, index.remove:
        with pytest.raises(Error, match="empty"):
            use("")


def test_a_linked_folder_that_is_not_there_now_keeps_its_documents(index, write, tmp_path):
    write("t/own.txt", "$y$")
    (tmp_path / "t/never").symlink_to("nowhere")
    (tmp_path / "t/disk.v2").symlink_to(write("mounted/a.txt", "$x$").parent)
    index.add("t", follow=True)
    (tmp_path / "mounted").rename("away")
    changes = index.add("t")
    assert (changes.removed, changes.skipped) == (0, [("t/disk.v2", "No such file or directory")])
    (tmp_path / "t/disk.v2").unlink()
    assert index.add("t").removed == 1


def test_a_file_that_has_to_be_read_again_stays_among_the_sources(index, write):
    records = write("r.jsonl", [{"id": name, "latex": name} for name in "ab"])
    index.add(write("a.xml", "<p>$x$</p>"), records)
    index.remove("a")
    assert index.add(write("a.xml", "<p>")).skipped
    assert index.sources() == ["a.xml", "r.jsonl"]


def test_the_work_grows_no_faster_than_the_number_of_paths_named(write):
    def calls(count):
        index, profile = Index(":memory:"), Profile()
        first, second = ([write(f"{count}{f}/{n}.txt", "") for n in range(count)] for f in "ab")
        index.add(first)
        with profile:
            index.add(second)
            index.update()
            index.remove(first)
        return sum(entry.callcount for entry in profile.getstats())

    calls(1)  # This imports what is needed.
    assert calls(160) < 4.5 * calls(40)
