"""A damaged index is never searched, and `index` repairs it."""

import os
import shutil
from itertools import product
from pathlib import Path
from random import Random

import pytest
from old_indexes import unpacked

from mathgrep import Error, Index
from mathgrep.store.embedded import checksums

SUFFIXES = "json", "spare", "formulas", "store", "del", "idx", "term", "pos", "fast", "fieldnorm"
KINDS = "flipped", "cut", "emptied", "missing", "swapped", "foreign"
RECORDS = [{"id": "bare", "latex": "r^2"}, {"id": "worded", "text": "A line of $r^3$"}]


def seen(index):
    queries = "$x^2+3$", "line", "$r^2$", "exam"
    return index.info(), [sorted((h.id, h.score) for h in index.search(q, k=99)) for q in queries]


@pytest.fixture
def built(index, write):
    """Two segments of each kind, marks on removed rows, a lasting removal and two sources."""
    for n in range(6):
        write(f"notes/{n}.md", f"A line with $x^2+{n}$.\n\nAnd $y_{n}$.")
    index.add(write("notes/exam.md", "The exam has $x^2+3$.").parent)
    index.remove("notes/exam.md")
    index.add(write("more/a.md", "Another line, $z^2$."))
    return index


def files_of(index, suffix):
    return sorted(index.location.glob(f"mathgrep-format-*/*.{suffix}"), key=os.path.getsize)


def spoil(file, kind, random):
    """The file keeps its time of modification, as it would on a failing disk."""
    content, status = bytearray(file.read_bytes()), file.stat()
    if kind == "missing":
        return file.unlink()
    if kind == "flipped":
        content[random.randrange(len(content))] ^= 1 << random.randrange(8)
    elif kind == "swapped":
        others = (one for one in file.parent.glob("[!.]*") if one.read_bytes() != content)
        other = random.choice(sorted(others, key=lambda one: (one.suffix, one.stat().st_size)))
        other.rename("aside"), file.rename(other)
        content = Path("aside").read_bytes()
    elif kind == "foreign":
        stranger = Index("stranger")
        for latex in "uv":
            stranger.add({"id": latex, "text": f"Strange ${latex}$"}, {"id": "w", "latex": "w"})
        # Every index has the same file of field norms, since none are kept.
        suffix = file.suffix[1:].replace("fieldnorm", "fast")
        content = files_of(stranger, suffix)[-1].read_bytes()
    else:
        del content[random.randrange(len(content)) if kind == "cut" else 0 :]
    if kind != "flipped":
        file.unlink(missing_ok=True)  # To shorten a mapped file could kill this process.
        file.touch()
    with file.open("r+b") as opened:
        opened.write(content)
    return os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))


@pytest.mark.parametrize(
    ("suffix", "kind"),
    [*product(SUFFIXES[:1], KINDS), *zip(SUFFIXES[1:] * 2, KINDS * 3, strict=True)],
)
def test_it_gets_one_line_and_is_repaired(built, command, suffix, kind):
    expected = seen(built)
    spoil(files_of(built, suffix)[-1], kind, Random(suffix + kind))
    with pytest.raises(Error, match="is damaged"):
        built.search("x")  # It was open before the damage.
    for words in ["search", "x"], ["remove", "more"]:
        assert command(*words).is_error("is damaged", "`mathgrep index` repairs it")
    repair = command("index")
    assert (repair.status, repair.err.count("\n"), "repairing it" in repair.err) == (0, 1, True)
    assert seen(built) == expected
    assert len(list(built.location.iterdir())) == 1


@pytest.mark.parametrize("suffix", ["json", "spare", "formulas", "term", "fast"])
def test_records_and_mcats_fields_outlast_all_but_the_loss_of_rows(built, suffix):
    built.add(RECORDS, mcat=True)
    expected = seen(built), built.search("$r^2$", rank="mcat-all-text")[0].score
    for file in files_of(built, suffix):
        file.unlink()
    built.update()
    assert (seen(built), built.search("$r^2$", rank="mcat-all-text")[0].score) == expected


def test_what_cannot_be_had_again_is_told_and_the_damaged_files_are_kept(built, command):
    built.add(RECORDS)
    shutil.rmtree("more")
    for file in files_of(built, "store"):
        spoil(file, "flipped", Random(1))
    damaged = {file.name: file.read_bytes() for file in built.location.glob("*/*")}
    told = command("index").err
    assert "lacks 2 record(s) added from Python and what it may have held of 1 file(s)" in told
    (kept,) = built.location.glob("mathgrep-damaged-*")
    assert {file.name: file.read_bytes() for file in kept.iterdir()} == damaged
    assert (built.info().documents, kept.stat().st_mode & 0o77) == (6, 0)


def test_records_in_a_sound_segment_outlast_the_loss_of_another(built):
    spoilt = files_of(built, "store")[0]
    built.add(RECORDS)
    spoil(spoilt, "flipped", Random(1))
    built.update()
    assert all(built.show(record["id"]).text for record in RECORDS)


def test_every_source_of_a_copied_project_is_read_again_though_one_is_named(built, monkeypatch):
    expected = seen(built)
    for file in files_of(built, "store"):
        file.unlink()
    for name in "notes", "more", ".mathgrep":
        shutil.copytree(name, f"copy/{name}")
    monkeypatch.chdir("copy")
    Index().add("more/a.md")
    assert seen(Index()) == expected


def test_with_no_record_of_its_files_they_must_be_named(built, command):
    for file in built.location.glob("*/[!.]*"):
        file.unlink()
    assert command("index").is_error("is damaged", "name its files")
    assert "list of removed paths" in command("index", "more").err
    assert built.info().documents == 1


def test_an_earlier_commit_file_is_damage_and_undoes_nothing(built):
    (commit,) = files_of(built, "json")
    earlier = commit.read_bytes()
    built.add(RECORDS)
    expected = seen(built)
    commit.write_bytes(earlier)
    with pytest.raises(Error, match="is damaged"):
        built.info()
    built.update()
    assert seen(built) == expected


def test_an_interrupted_repair_changes_nothing(built, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    files_of(built, "store")[-1].unlink()
    before = set(built.location.rglob("*"))
    monkeypatch.setattr("mathgrep.indexing.repair.update", interrupt)
    with pytest.raises(KeyboardInterrupt):
        built.update()
    assert set(built.location.rglob("*")) == before


def test_a_large_file_is_read_once_a_day_or_when_it_is_touched(built, tmp_path, monkeypatch):
    def files_read():
        read.clear()
        Index().info()
        return len(read)

    read, checksum = [], checksums.checksum
    monkeypatch.setattr(checksums, "checksum", lambda *a: read.append(a) or checksum(*a))
    monkeypatch.setattr(checksums, "_ALWAYS_READ_BYTES", 0)
    monkeypatch.setattr(checksums, "_notes_file", lambda _: tmp_path / "cache/verified/notes")
    total = len(list(built.location.glob("*/[!.]*"))) - 1
    assert [files_read(), files_read()] == [total, 0]
    with monkeypatch.context() as patch:
        patch.setattr(checksums, "_TRUSTED_SECONDS", 0)
        assert files_read() == total
    files_read()
    spoil(files_of(built, "idx")[-1], "flipped", Random(1))
    with pytest.raises(Error, match="is damaged"):
        files_read()


@pytest.mark.parametrize("kind", KINDS[:5])
@pytest.mark.parametrize("suffix", ["store", "idx", "term", "pos", "fast", "fieldnorm"])
def test_a_damaged_index_of_the_first_format_is_not_upgraded(suffix, kind, capfd):
    folder = unpacked()
    spoil(max(folder.glob(f"*/*.{suffix}"), key=os.path.getsize), kind, Random(suffix + kind))
    with pytest.raises(Error, match=r"is damaged .* move it aside"):
        Index().info()
    assert not capfd.readouterr().err
    assert [one.name for one in folder.iterdir()] == ["mathgrep-format-1"]
