"""Reads a PDF, or a range of its pages, in this process and within the `limits`."""

import mmap
import pickle
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from mathgrep.documents.readers.pdf import gaps, limits
from mathgrep.documents.readers.pdf.assembly import document_of
from mathgrep.documents.readers.pdf.gaps import Gap
from mathgrep.documents.readers.pdf.paragraphs import Paragraph
from mathgrep.documents.readers.pdf.pdfium import File, LostPageError, opened
from mathgrep.documents.readers.pdf.ranges import FEWEST_PAGES, Part, Source, check_glyphs
from mathgrep.documents.readers.pdf.scans import words_of
from mathgrep.documents.readers.pdf.tagged.placing import given_on, read_page
from mathgrep.documents.readers.pdf.tagged.tree import Data, Tree
from mathgrep.documents.readers.piece import Reading
from mathgrep.runtime.errors import Error
from mathgrep.runtime.sandbox import allow

_HEADER_BYTES = 1_028
"""Other bytes may come before `%PDF`, but no more than pdfium allows."""
_SMALLEST_PAPER = 580
"""A lone page whose sides are both shorter than this many points is a figure."""
_PAGES_IN_A_SECOND = 20


class ReadPage(NamedTuple):
    paragraphs: list[Paragraph]
    gap: Gap | None
    glyphs: int


def read_whole(source: Source) -> Reading:
    """Reads every page. This is for tests, so a bug in the reader raises its exception."""
    with _opened(source) as (file, tree):
        pages = _read_pages(file, tree, range(file.page_count), caught=RecursionError)
        return _reading(pages, file.title)


def read_if_short(source: Source) -> Reading | tuple[int, str]:
    """Reads a short PDF. For a long one, returns the number of pages and the stated title."""
    with _opened(source) as (file, tree):
        if file.page_count > FEWEST_PAGES:
            return file.page_count, file.title
        return _reading(_read_pages(file, tree, range(file.page_count)), file.title)


def read_part(source: Source, indexes: range) -> Part:
    with _opened(source) as (file, tree):
        pages = _read_pages(file, tree, indexes)
    return Part(sum(page.glyphs for page in pages), pickle.dumps(pages))


def join(parts: list[bytes], title: str) -> Reading:
    return _reading([page for part in parts for page in pickle.loads(part)], title)


def _read_pages(
    file: File, tree: Tree, indexes: range, caught: type[Exception] = Exception
) -> list[ReadPage]:
    """Reads these pages. The result for each does not depend on the range that it is in."""
    pages, glyphs = [], 0
    for index in indexes:
        allow(limits.SECONDS_FOR_A_PAGE)
        try:
            pages.append(_read_page(file, tree, index))
        except LostPageError as lost:
            pages.append(ReadPage([], Gap.CROWDED if lost.is_crowded else Gap.DAMAGED, 0))
        except caught:  # A failure on one page must not lose the others.
            pages.append(ReadPage([], Gap.TANGLED, 0))
        check_glyphs(glyphs := glyphs + pages[-1].glyphs)
    return pages


def _read_page(file: File, tree: Tree, index: int) -> ReadPage:
    page = file.page(index)
    gap = gaps.gap_in(page)
    if gap in (Gap.OCR, Gap.FONTS):
        return ReadPage(words_of(page, index + 1), gap, len(page.code))
    given = list(given_on(page, index + 1, tree))
    paragraphs = read_page(page, index + 1, given)
    is_figure = file.page_count == 1 and max(page.width, page.height) < _SMALLEST_PAPER
    if is_figure or (given and gap is Gap.OUTLINED_FORMULAS):
        gap = None
    return ReadPage(paragraphs, gap or gaps.gap_in_formulas(paragraphs), len(page.code))


def _has_content(page: ReadPage) -> bool:
    """Whether a page has text. A stamp in the margin of a scan does not count."""
    return bool(page.paragraphs) and page.gap not in (Gap.SCAN, Gap.OUTLINES)


def _reading(pages: list[ReadPage], title: str) -> Reading:
    _allow_for_all(len(pages))
    warnings = gaps.reports([page.gap for page in pages])
    document = document_of([one for page in pages for one in page.paragraphs], title)
    if warnings and not (document.passages and any(map(_has_content, pages))):
        raise Error(". ".join(warnings))
    return Reading([document], warnings=warnings)


@contextmanager
def _opened(source: Source) -> Iterator[tuple[File, Tree]]:
    allow(limits.SECONDS_FOR_A_PAGE)
    with _content(source) as data:
        _check(data)
        with opened(source) as file:
            if file.page_count > limits.MOST_PAGES:
                raise Error(f"more than the limit of {limits.MOST_PAGES:,} pages; split it")

            def for_the_tree() -> Data:
                _allow_for_all(file.page_count)
                return file.decrypted() or data

            yield file, Tree(for_the_tree)


@contextmanager
def _content(source: Source) -> Iterator[Data]:
    if isinstance(source, bytes) or not source.stat().st_size:  # An empty file cannot be mapped.
        yield source if isinstance(source, bytes) else b""
        return
    with source.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        yield data


def _allow_for_all(pages: int) -> None:
    """Gives time for a step that looks briefly at every page."""
    allow(limits.SECONDS_FOR_A_PAGE + pages / _PAGES_IN_A_SECOND)


def _check(data: Data) -> None:
    """pdfium would open many a file that is cut short, and show its lost pages as blank."""
    if len(data) > limits.MOST_BYTES:
        raise Error(f"larger than the limit of {limits.MOST_BYTES >> 30} GB; split it")
    if b"%PDF" not in data[:_HEADER_BYTES]:
        raise Error("not a PDF")
    end = data.rfind(b"startxref")
    if end < 0 or data.find(b"endobj", end) >= 0:
        raise Error("a damaged PDF, whose end is missing; download or copy it again")
