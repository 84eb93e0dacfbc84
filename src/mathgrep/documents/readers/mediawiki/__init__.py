"""Streams a MediaWiki dump. Each article is a document."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from urllib.parse import quote

from mathgrep.documents.document import Document
from mathgrep.documents.readers.decoding import MAX_BYTES
from mathgrep.documents.readers.mediawiki.dump import Page, Site, pages
from mathgrep.documents.readers.piece import Piece, Reading
from mathgrep.documents.readers.wikitext import passages_of
from mathgrep.runtime.errors import Error

_PIECE_CHARACTERS = 1 << 18
_FIRST_CUSTOM_NAMESPACE = 100
"""Lower namespaces, except the main one, are administrative. From here up they may hold content."""
_UNQUOTED = ";@$!*(),/~:"
"""The characters that MediaWiki does not percent-encode in a page's address."""


def pieces(path: Path, root: Path) -> Iterator[Piece]:
    batch: list[tuple[str, Page]] = []
    size = 0
    for name, page in _named(filter(_is_article, pages(path))):
        # Pages that share a line stay in one piece, where they can be put in order of name.
        if size >= _PIECE_CHARACTERS and page.line > batch[-1][1].line:
            yield Piece(partial(_read, batch), page.bytes_read)
            batch, size = [], 0
        batch.append((name, page))
        size += len(name) + len(page.text)
        if size > MAX_BYTES:
            raise Error(f"line {page.line}: longer than {MAX_BYTES:,} characters")
    yield Piece(partial(_read, batch), path.stat().st_size)


def _is_article(page: Page) -> bool:
    is_talk = page.namespace % 2 == 1
    is_content = page.namespace == 0 or (page.namespace >= _FIRST_CUSTOM_NAMESPACE and not is_talk)
    return is_content and page.is_wikitext and not page.is_redirect and bool(page.title)


def _named(articles: Iterator[Page]) -> Iterator[tuple[str, Page]]:
    """Gives each page a unique name: its title, with its number added if that is taken."""
    # SQLite moves a nameless database to a temporary file as it grows. A set would fill memory.
    with closing(sqlite3.connect("", check_same_thread=False)) as taken:
        taken.execute("CREATE TABLE names (name TEXT PRIMARY KEY) WITHOUT ROWID")
        for number, page in enumerate(articles, 1):
            name = page.title
            while not taken.execute("INSERT OR IGNORE INTO names VALUES (?)", [name]).rowcount:
                name += f" [{number}]"
            yield name, page


def _read(batch: list[tuple[str, Page]]) -> Reading:
    documents = [
        Document(
            passages_of(page.text, page.text_line, page.site.namespaces),
            name,
            line=page.line,
            title=page.title,
            url=_url(page.site, page.title),
        )
        for name, page in batch
    ]
    return Reading(sorted(documents, key=lambda document: (document.line, document.name)))


def _url(site: Site, title: str) -> str | None:
    """Builds a page's address from the main page's, by replacing the title."""
    prefix, separator, _ = site.base.rpartition("title=" if "title=" in site.base else "/")
    return prefix + separator + quote(title.replace(" ", "_"), _UNQUOTED) if prefix else None
