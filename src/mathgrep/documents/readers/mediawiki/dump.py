"""Streams the pages of a dump in constant memory, each with its latest revision."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple
from xml.parsers import expat

from mathgrep.documents.readers.decoding import chunks
from mathgrep.documents.readers.encodings import in_markup
from mathgrep.runtime.errors import Error

LONGEST_TEXT = 1 << 24
"""The most characters between two tags. It is eight times MediaWiki's limit for a page."""
MAX_DEPTH = 32
_REDIRECT = re.compile(r"\s*#redirect\b", re.IGNORECASE)
_DECLARATION = re.compile(r"<\?xml\s[^<>\n]*>")
_NUMBER = re.compile(r"-?[0-9]{1,9}")
_PAGE_FIELDS = frozenset({"title", "ns", "redirect"})
_REVISION_FIELDS = frozenset({"timestamp", "model", "text"})


class Site(NamedTuple):
    base: str
    """The address of the main page."""
    namespaces: Mapping[str, int]
    """Maps the name of each namespace, in lower case, to its number."""


class Page(NamedTuple):
    site: Site
    title: str
    namespace: int
    is_redirect: bool
    is_wikitext: bool
    text: str
    line: int
    text_line: int
    bytes_read: int


class _Field(NamedTuple):
    text: str = ""
    line: int = 1


_ABSENT = _Field()


def pages(path: Path) -> Iterator[Page]:
    dump = _Dump()
    for chunk, end in chunks(path, in_markup):
        yield from dump.feed(chunk, end)
    yield from dump.finish()


class _Dump:
    """Parses a dump inside an extra root element.

    That lets it read pages that were cut out of a dump. It also makes a DOCTYPE an error, so no
    entity can be declared.
    """

    def __init__(self) -> None:
        self._parser = expat.ParserCreate()
        self._parser.buffer_text = True
        self._parser.Parse("<dump>")
        self._open: list[tuple[str, int]] = [("dump", 1)]
        self._text: list[str] = []
        self._attributes: dict[str, str] = {}
        self._parser.StartElementHandler = self._start
        self._parser.EndElementHandler = self._end
        self._parser.CharacterDataHandler = self._text.append
        self._since_tag = self._bytes_read = 0
        self._base = ""
        self._namespaces: dict[str, int] = {}
        self._page: dict[str, _Field] = {}
        self._revision: dict[str, _Field] = {}
        self._complete: list[Page] = []

    def feed(self, chunk: str, bytes_read: int) -> list[Page]:
        """The pages that end in this chunk."""
        if not self._bytes_read:
            chunk = _DECLARATION.sub("", chunk, count=1)
        self._bytes_read = bytes_read
        self._since_tag += len(chunk)
        if self._since_tag > LONGEST_TEXT:
            raise Error(f"line {self._open[-1][1]}: a text of over {LONGEST_TEXT:,} characters")
        return self._parse(chunk, is_last=False)

    def finish(self) -> list[Page]:
        try:
            return self._parse("</dump>", is_last=True)
        except Error:
            raise Error("damaged: the dump is cut short") from None

    def _parse(self, chunk: str, is_last: bool) -> list[Page]:
        try:
            self._parser.Parse(chunk, is_last)
        except expat.ExpatError as problem:
            cause = expat.ErrorString(problem.code)
            raise Error(f"line {problem.lineno}: damaged XML: {cause}") from None
        complete, self._complete = self._complete, []
        return complete

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        line = self._parser.CurrentLineNumber
        if len(self._open) > MAX_DEPTH:
            raise Error(f"line {line}: elements nested over {MAX_DEPTH} deep")
        self._open.append((tag, line))
        self._attributes, self._since_tag = attributes, 0
        self._text.clear()

    def _end(self, tag: str) -> None:
        _, line = self._open.pop()
        parent = self._open[-1][0] if self._open else None
        text = "".join(self._text)
        self._text.clear()
        if parent == "revision" and tag in _REVISION_FIELDS:
            self._revision[tag] = _Field(text, line)
        elif parent == "page" and tag in _PAGE_FIELDS:
            self._page[tag] = _Field(text.strip(), line)
        elif tag == "revision":
            # A history may list the oldest or the newest revision first.
            if _text(self._revision, "timestamp") >= _text(self._page, "timestamp"):
                self._page |= dict.fromkeys(_REVISION_FIELDS, _ABSENT) | self._revision
            self._revision = {}
        elif tag == "page":
            self._complete.append(self._page_at(line))
            self._page = {}
        elif tag == "base":
            self._base = text.strip()
        elif tag == "namespace" and _NUMBER.fullmatch(key := self._attributes.get("key", "")):
            self._namespaces[text.lower()] = int(key)

    def _page_at(self, line: int) -> Page:
        title, number = _text(self._page, "title"), _text(self._page, "ns")
        text = self._page.get("text", _ABSENT)
        # Older dumps tell a page's namespace only by its title.
        prefix, colon, _ = title.lower().partition(":")
        by_title = self._namespaces.get(prefix, 0) if colon else 0
        return Page(
            Site(self._base, self._namespaces),
            title,
            namespace=int(number) if _NUMBER.fullmatch(number) else by_title,
            is_redirect="redirect" in self._page or bool(_REDIRECT.match(text.text)),
            is_wikitext=_text(self._page, "model") in ("", "wikitext"),
            text=text.text,
            line=line,
            text_line=text.line,
            bytes_read=self._bytes_read,
        )


def _text(fields: Mapping[str, _Field], name: str) -> str:
    return fields.get(name, _ABSENT).text
