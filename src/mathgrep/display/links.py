"""Builds the URLs that results link to."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from urllib.parse import urlencode

from mathgrep.display.bookmarks import Bookmark
from mathgrep.documents.document import Box
from mathgrep.formula import Formula

_LONGEST_MARKED_QUERY = 1000
_WEB_ADDRESS = re.compile(r"https?://[^\s\0-\x1f]+", re.IGNORECASE)
_FILTERED_PAGES = "", "document"
_FILTERS: ContextVar[Mapping[str, list[str]]] = ContextVar("filters")


@contextmanager
def keeping(filters: Mapping[str, list[str]]) -> Iterator[None]:
    """Within this block, links to searches and documents carry these filters along."""
    before = _FILTERS.set(filters)
    try:
        yield
    finally:
        _FILTERS.reset(before)


def filters() -> Mapping[str, list[str]]:
    return _FILTERS.get({})


def to(page: str, **parameters: object) -> str:
    """Returns the URL of one of the server's pages, leaving out parameters that have no value."""
    if page in _FILTERED_PAGES:
        parameters |= {name: one for name, one in filters().items() if name not in parameters}
    given = {name: one for name, one in parameters.items() if one not in (None, "")}
    query = urlencode(given, doseq=True)
    return f"/{page}?{query}" if query else f"/{page}"


def delimited(latex: str) -> str:
    """Puts delimiters around a formula, so that it can be part of a query."""
    latex = " ".join(latex.split())
    return rf"\({latex}\)" if "$" in latex else f"${latex}$"


def search(latex: str) -> str:
    return to("", q=delimited(latex))


def document(id: str, bookmark: Bookmark, query: str | None = None, anchor: str = "here") -> str:
    """`id` only names the document, should it be gone. `query` is marked in it."""
    key, at, mark = bookmark
    query = query if query and len(query) <= _LONGEST_MARKED_QUERY else None
    return to("document", id=id, doc=key, at=at, mark=mark, q=query) + f"#{anchor}"


def spelt(words: Iterable[str], formulas: Iterable[Formula]) -> str:
    """A query that has these words and formulas."""
    return " ".join([*words, *(delimited(one.latex) for one in formulas)])


def picture(key: str, page: int, box: Box | None = None) -> str:
    """A page of a PDF, or a box that is cut from it."""
    return to("picture", doc=key, at=page, cut=box and ",".join(f"{side:.1f}" for side in box))


def external(url: str | None) -> str | None:
    """Returns a document's own URL if it is safe to follow, or else None."""
    return url if url and _WEB_ADDRESS.fullmatch(url) else None
