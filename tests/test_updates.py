import subprocess
import sys
from pathlib import Path
from random import Random

import inventing
import pytest

from mathgrep import Error, Index
from mathgrep.indexing.files import files_at
from mathgrep.indexing.stored import stored_documents
from mathgrep.readers import formats

EXAMPLES = Path(__file__).parents[1] / "examples"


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
    (tmp_path / "notes").mkdir()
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
    assert {document for _, document, _ in stored_documents(index._store.snapshot())} == read


def test_a_chapter_is_read_again_when_its_macros_change(index, write):
    main = r"\newcommand\f{%s}\begin{document}\input{chapter}\end{document}"
    write("thesis/chapter.tex", r"So $\f$.")
    write("thesis/other.tex", "And $y$.")
    index.add(write("thesis/main.tex", main % "x^2").parent)
    changes = index.add(write("thesis/main.tex", main % "x^3").parent)
    assert (changes.updated, changes.unchanged) == (1, 2)
    assert [hit.latex for hit in index.search("x^2")] == ["x^3"]
