"""The indexes in formats/, and what an upgrade of them has to give."""

import json
import lzma
import shutil
from pathlib import Path

from mathgrep import Index

FORMATS = Path(__file__).with_name("formats")
REQUESTS = json.loads(lzma.decompress((FORMATS / "1-notes-opensearch.json.xz").read_bytes()))
DOCUMENTS = 10
_STRUCTURE = "column", "section", "display", "text", "kind", "name"
"""Format 1 knew no structure, so these fields are complete only once the files are read again."""
_SEARCHES = [
    ("x^2 + y^2", {"by": "passage"}),
    ("$?a$", {"match": "contains"}),
    (r"\frac{1}{2} m v^2", {}),
    ("x + 1 = x x", {"match": "equivalent"}),
    ("area of a circle", {}),
    ("Richtungen", {}),
    ("sum of squares $x^2$", {}),
    ("golden ratio", {}),
    ("x^3 + y^3", {"rank": "mcat-all-text"}),
]


def unpacked(name="1-notes", folder=".mathgrep"):
    shutil.unpack_archive(FORMATS / f"{name}.zip", folder)
    return Path(folder).absolute()


def fresh(location=":memory:"):
    """An index that today's code makes of what `1-notes` was made of."""
    notes, index = shutil.copytree(FORMATS / "notes", "notes", dirs_exist_ok=True), Index(location)
    index.add(notes, json.loads((FORMATS / "records.json").read_bytes()), mcat=True)
    return index


def _has_a_word(hit):
    """A record that is a formula has no excerpt, and is found by its title."""
    return not hit.excerpt or any(f.marked and isinstance(f.content, str) for f in hit.excerpt)


def _seen(hits):
    if hits.query.words:
        # Words are ranked by structure too, and a heading lends its own. So this lists the passages
        # that have one of the words themselves.
        own = filter(_has_a_word, hits)
        return sorted(hit.id.replace("east:/srv/", "") for hit in own)
    return [{k: v for k, v in hit.as_json().items() if k not in _STRUCTURE} for hit in hits]


def seen_in(index):
    """The totals and the fields of many hits. The notes of the machine `east` count as ours."""
    hits = [_seen(index.search(query, k=99, **how)) for query, how in _SEARCHES]
    assert all(hits)
    return index.info(), json.loads(json.dumps(hits).replace("east:/srv/", ""))
