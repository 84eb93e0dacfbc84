"""An index of each released format stays whole and searchable.

`formats/N.zip` is `examples/`, indexed with `--mcat` when the format was N, without the files.
"""

import shutil
from pathlib import Path

import pytest

from mathgrep import Index
from mathgrep.store.protocol import FORMAT


def opened(number):
    shutil.unpack_archive(Path(__file__).with_name("formats") / f"{number}.zip", ".mathgrep")
    return Index(".mathgrep")


@pytest.mark.parametrize("number", range(1, FORMAT))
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
