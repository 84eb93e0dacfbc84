"""The ids that a published page gives its headings, to which a link can jump.

Each function takes a document's headings in reading order, and yields an id or None for each.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import count

from mathgrep.documents.document import Passage

NUMBERED_ID = re.compile(r"id[0-9]+")
"""The id that Sphinx gives a heading whose own is taken or empty."""
_REPEATED = re.compile(r"(.*)_([0-9]{1,9})")


def as_built(headings: Iterable[Passage]) -> Iterator[str | None]:
    return (heading.blocks[-1].label for heading in headings)


def by_mkdocs(headings: Iterable[Passage]) -> Iterator[str | None]:
    """Python-Markdown keeps a heading's letters and digits, and numbers repeats from `_1`."""
    headings = list(headings)
    taken = {label for label in as_built(headings) if label}
    latest: dict[str, str] = {}
    for heading, label in zip(headings, as_built(headings), strict=True):
        if label:
            yield label
            continue
        letters = unicodedata.normalize("NFKD", _text(heading)).encode("ascii", "ignore").decode()
        slug = re.sub(r"[-\s]+", "-", re.sub(r"[^\w\s-]", "", letters).strip().lower())
        id = latest.get(slug, slug)
        while not id or id in taken:
            numbered = _REPEATED.fullmatch(id)
            id = f"{numbered[1]}_{int(numbered[2]) + 1}" if numbered else f"{id}_1"
        taken.add(id)
        latest[slug] = id
        yield id


def by_sphinx(headings: Iterable[Passage]) -> Iterator[str | None]:
    """docutils makes an id of a label and of a heading. A repeat gets `id1`, `id2` and so on."""
    from docutils.nodes import make_id  # Only a search on such a site waits for docutils.

    taken, numbers = {""}, count(1)
    for heading in headings:
        label, slug = make_id(heading.blocks[-1].label or ""), make_id(_text(heading))
        taken.add(label)
        if slug in taken or NUMBERED_ID.fullmatch(label):
            slug = f"id{next(numbers)}"
            yield label or slug
        else:
            yield slug
        taken.add(slug)


def _text(heading: Passage) -> str:
    return "".join(part if isinstance(part, str) else part.source for part in heading.parts)
