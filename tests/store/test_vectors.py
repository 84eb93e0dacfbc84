"""`--semantic` on both stores, with the real model, which is downloaded once."""

import shutil
import socket
import sys
from pathlib import Path

import pytest

from mathgrep import Error, Index
from mathgrep.mcp import replies
from mathgrep.search import context, semantic
from mathgrep.search.tuning import TUNING
from mathgrep.store.rows import VECTOR
from mathgrep.text import models
from mathgrep.text.encoder import Encoder, without_markup

QUERY = "how quickly does a dropped stone go"
RECORDS = [
    {"id": "price", "text": "A stone of flour costs $p=2q$."},
    {"id": "speed", "text": "The speed of a stone in free fall grows with time as $v=gt$."},
    {"id": "bare", "latex": "v=gt"},
]
NOTES = "First we integrate $x^2$.\n\nThen we differentiate $x^3$.\n\nA stone is left over."


@pytest.fixture(params=["index", "remote"], ids=["embedded", "opensearch"])
def either(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def folder(tmp_path):
    """A copy of the default model."""
    models.obtain(models.DEFAULT_MODEL)
    (tmp_path / "model").mkdir()
    for file in models._files(models.DEFAULT_MODEL):
        shutil.copy(file, tmp_path / "model")
    return tmp_path / "model"


@pytest.fixture
def encoded(monkeypatch):
    """The passages that have been encoded."""
    texts, encode_all = [], Encoder.encode_all
    monkeypatch.setattr(
        Encoder, "encode_all", lambda self, new: texts.extend(new) or encode_all(self, new)
    )
    return texts


@pytest.fixture(autouse=True)
def _nothing_has_been_told():
    semantic._warn_once.cache_clear()


def seen(index, query=QUERY, **options):
    return [(hit.id, pytest.approx(hit.score)) for hit in index.search(query, **options)]


def vectors(index):
    return index._store.snapshot().count_kind(VECTOR.name)


@pytest.mark.parametrize("by", ["passage", "document", "formula", "occurrence"])
def test_the_meaning_decides_where_the_words_do_not(either, by):
    either.add(RECORDS[:2])
    before = seen(either, by=by)
    assert either.search(QUERY, by=by)[0].document == "price"
    assert either.add(semantic=True).updated == 0
    assert [hit.document for hit in either.search(QUERY, by=by)] == ["speed", "price"]
    either.add(semantic=False)
    assert (seen(either, by=by), vectors(either)) == (before, 0)


def test_the_meaning_does_not_overturn_a_name_that_matches_well(index):
    law = "**Theorem (Stone's law).** We have $a=b$."
    others = [{"id": str(n), "text": f"Page {n} is blank."} for n in range(20)]
    talk = {"id": "talk", "text": "Stone found a law, and many have written about this law of his."}
    index.add({"id": "law", "text": law}, talk, others, semantic=True)
    assert [hit.document for hit in index.search("Stone's law")] == ["law", "talk"]


def test_only_the_start_of_a_long_text_is_encoded():
    encoder = models.obtain(models.DEFAULT_MODEL).encoder()
    assert (
        encoder.encode("a stone falls to the ground", 5) == encoder.encode("a stone falls")
    ).all()


def test_only_changed_passages_are_encoded_again(either, write, encoded):
    either.add(write("notes/a.md", NOTES).parent, RECORDS, semantic=True)
    assert len(encoded) == 5
    encoded.clear()
    write("notes/a.md", "A pebble comes first.\n\n" + NOTES)
    either.update()
    Path("notes/a.md").rename("notes/b.md")
    either.update(mcat=True, semantic=True)
    assert encoded == ["A pebble comes first."]
    fresh = Index("fresh")
    fresh.add("notes", RECORDS, semantic=True)
    assert seen(either) == seen(fresh)
    assert seen(either, in_="notes") == seen(fresh, in_="notes")
    either.remove("notes", "price")
    assert vectors(either) == 2


def test_a_score_does_not_depend_on_what_is_asked_for(either, monkeypatch):
    shallow = TUNING._replace(semantic=TUNING.semantic._replace(depth=5))
    monkeypatch.setattr(context, "TUNING", shallow)
    verbs = ["falls", "is sold", "sinks", "is carved", "flies", "rests", "rolls", "is weighed"]
    records = [
        {"id": verb, "text": f"A stone {verb} {'again ' * n}with $x^{n % 2 + 2}$."}
        for n, verb in enumerate(verbs)
    ]
    either.add(records, semantic=True)
    query = "dropped stone $x^2$"
    whole, hits = seen(either, query), either.search(query)
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)
    assert [one for n in range(8) for one in seen(either, query, k=1, offset=n)] == whole
    assert seen(either, query, min=hits[2].score - 1e-6) == whole[:3]
    passing = [one for one in whole if one[0].partition("#")[0] in verbs[::2]]
    assert seen(either, query, match="identical") == passing
    assert either.search('dropped "stone is sold"')[0].document == "is sold"


@pytest.mark.parametrize("suffix", ["term", "fast", "store"])
def test_a_repair_keeps_the_vectors(index, write, encoded, suffix):
    index.add(write("a.md", NOTES), semantic=True)
    expected = seen(index)
    encoded.clear()
    for file in index.location.glob(f"*/*.{suffix}"):
        file.unlink()
    index.update()
    assert (seen(index), len(encoded)) == (expected, 3 if suffix == "store" else 0)


def test_without_its_model_an_index_works_and_says_so(command, write, folder, encoded):
    write("a.jsonl", RECORDS)
    assert command("index", "a.jsonl", "--semantic", "--model", "model").err == ""
    folder.rename("aside")
    found = command("search", QUERY, "--json")
    assert found.json["hits"][0]["document"] == "price"
    assert found.json["warnings"] == [semantic.WITHOUT_ENCODER]
    assert f"the model {folder} is missing" in found.err
    assert command("search", "v=gt").err == ""
    added = command("index", write("b.md", NOTES))
    assert (added.status, "no vectors yet" in added.err) == (0, True)
    assert command("index", "--semantic").is_error("there is no model at")
    encoded.clear()
    assert command("index", "--model", "aside").err == ""
    assert len(encoded) == 3
    hits = Index().search(QUERY, in_="a.jsonl")
    assert (hits[0].document, hits.warnings) == ("speed", [])


def test_another_models_vectors_are_never_mixed_in(either, folder, encoded, caplog):
    either.add(RECORDS, model=folder)
    with (folder / "tokenizer.json").open("a") as file:
        file.write("\n")
    assert either.search(QUERY)[0].document == "price"
    assert "has changed" in caplog.text
    for options in {}, {"min": 0.01}, {"by": "document"}:
        assert semantic.WITHOUT_ENCODER in replies.for_hits(either.search(QUERY, **options), 0, 10)
    either.add(semantic=True)
    assert (either.search(QUERY)[0].document, len(encoded), vectors(either)) == ("speed", 4, 4)


def test_nothing_is_downloaded_unless_that_is_asked_for(index, monkeypatch, tmp_path, caplog):
    index.add(RECORDS, semantic=True)
    attempts = []
    monkeypatch.setattr(socket.socket, "connect", attempts.append)
    monkeypatch.setattr(models, "_download", attempts.append)
    assert index.search(QUERY)[0].document == "speed"
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "empty"))
    index.add({"id": "new", "text": "More words."})
    assert index.search(QUERY)[0].document == "price"
    assert (attempts, "is missing" in caplog.text) == ([], True)


def test_without_the_extra_it_says_what_to_install(command, write, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    assert command("index", write("a.md", NOTES), "--semantic").is_error("'mathgrep[semantic]'")
    assert not Path(".mathgrep").exists()


def test_what_is_no_model_is_refused(index, write, folder):
    (folder / "model_quantized.onnx").write_text("Not a network.")
    with pytest.raises(Error, match="no usable sentence encoder"):
        index.add(RECORDS, model=folder)
    with pytest.raises(Error, match=r"a model needs tokenizer\.json"):
        index.add(RECORDS, model=write("empty/a.txt", "").parent)
    with pytest.raises(Error, match="turned off"):
        index.add(RECORDS, model=folder, semantic=False)


def test_markup_is_left_out_of_what_is_encoded():
    latex = r"$\mathbf{F} = \left(\alpha\right) \rightarrow \begin{cases}x\end{cases}$"
    assert without_markup(latex) == "F = ( alpha ) rightarrow x"
