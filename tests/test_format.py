"""An index of each released format stays whole and searchable.

`formats/N.zip` is `examples/`, indexed with `--mcat` when the format was N, without the files.
"""

import shutil
from pathlib import Path

import pytest

from mathgrep import Index
from mathgrep.indexing.entries import entry_of
from mathgrep.matching import terms
from mathgrep.store.protocol import FORMAT
from mathgrep.store.stored import stored_documents
from mathgrep.store.values import Field, HavingAll, document_key


def opened(number):
    shutil.unpack_archive(Path(__file__).with_name("formats") / f"{number}.zip", ".mathgrep")
    return Index(".mathgrep")


@pytest.mark.parametrize("number", range(1, FORMAT + 1))
def test_it_opens_and_is_searched_and_updated(number):
    index = opened(number)
    assert index.info()[:2] == (28, 50)
    hit = index.search("p² + q² = s²")[0]
    assert (hit.id, hit.path, hit.line) == ("pythagoras", "formulas.jsonl", 1)
    assert index.search("learning rate")[0].document == "descent.md"
    assert index.search("x^2 = x + 1", match="equivalent")
    assert index.search("a^2+b^2=c^2", rank="mcat-all-text")[0].id == "pythagoras"
    index.add({"id": "new", "latex": "q^9"})
    assert index.search("q^9")[0].id == "new"


def test_its_own_sources_give_the_same_rows_again():
    """If this fails, what is stored has changed: raise `FORMAT`, and rebuild older indexes."""
    snapshot, count = opened(FORMAT)._store.snapshot(), 0
    for file, document, version in stored_documents(snapshot):
        entry = entry_of(file, document, version.digest, with_mcat=True)
        stored = snapshot.occurrences_in(document_key(file, document.name))
        assert [mention.occurrence for mention in entry.mentions] == stored
        for mention in entry.mentions:
            (spelt,) = terms.of_codes([mention.code])
            found = snapshot.formulas(HavingAll((spelt + mention.values).split(), 99))
            assert mention.code in [one.code for one in found]
        texts = [*(text for _, text in entry.paragraphs), *(one.text for one in entry.mentions)]
        for field, tokens in (item for text in texts for item in text.tokens.items()):
            assert all(snapshot.frequencies(Field(field), tokens.split())[0])
        count += len(stored)
    assert count == snapshot.totals().formulas
