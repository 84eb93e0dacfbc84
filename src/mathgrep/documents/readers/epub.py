"""Reads EPUB books. Each page in the spine is a document, named by its path in the archive."""

import posixpath
from pathlib import Path
from urllib.parse import unquote

from msgspec.structs import replace

from mathgrep.documents.readers.decoding import decode
from mathgrep.documents.readers.encodings import in_markup
from mathgrep.documents.readers.html import read_page
from mathgrep.documents.readers.markup import Element, parse_xml
from mathgrep.documents.readers.piece import Reading
from mathgrep.documents.readers.zips import Zip, open_zip
from mathgrep.runtime.errors import Error

_CONTAINER = "META-INF/container.xml"
_ENCRYPTION = "META-INF/encryption.xml"


def read(path: Path, root: Path) -> Reading:
    with open_zip(path) as book:
        rootfile = parse_xml(book.read(_CONTAINER)).find(".//{*}rootfile[@full-path]")
        if rootfile is None:
            raise Error(f"damaged: {_CONTAINER} names no package")
        package_name = rootfile.attrib["full-path"]
        package = parse_xml(book.read(package_name))
        pages = _pages(package, posixpath.dirname(package_name))
        if pages & _encrypted(book):
            raise Error("encrypted")
        title = " ".join(package.findtext("{*}metadata//{*}title", "").split())
        return _read_pages(book, sorted(pages), title or None)


def _pages(package: Element, folder: str) -> set[str]:
    spine = {entry.get("idref") for entry in package.iterfind("{*}spine/{*}itemref")}
    return {
        _member(folder, item.get("href", ""))
        for item in package.iterfind("{*}manifest/{*}item")
        if item.get("id") in spine and not item.get("media-type", "").startswith("image/")
    }


def _encrypted(book: Zip) -> set[str]:
    """Lists the encrypted members. Even a book without copy protection may list its fonts."""
    if _ENCRYPTION not in book.names:
        return set()
    references = parse_xml(book.read(_ENCRYPTION)).iter("{*}CipherReference")
    return {_member("", reference.get("URI", "")) for reference in references}


def _member(folder: str, address: str) -> str:
    """Resolves a relative address to a member's name, which never leads out of the archive."""
    return posixpath.normpath(posixpath.join("/", folder, unquote(address))).lstrip("/")


def _read_pages(book: Zip, names: list[str], book_title: str | None) -> Reading:
    documents, warnings = [], []
    for name in names:
        if name not in book.names:
            warnings.append(f"{name!r}: missing from the archive")
            continue
        text = decode(book.read(name), in_markup)
        try:
            reading = read_page(text)
        except Error as problem:
            warnings.append(f"{name!r}: {problem}")
            continue
        (page,) = reading.documents
        documents.append(replace(page, name=name, title=page.title or book_title))
        warnings += [f"{name!r}: {warning}" for warning in reading.warnings]
    if not documents:
        raise Error(warnings[0] if warnings else "damaged: the book has no pages")
    return Reading(documents, warnings=warnings)
