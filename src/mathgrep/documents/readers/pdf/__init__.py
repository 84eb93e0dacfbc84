"""Reads PDFs, and rebuilds their formulas from the places of the glyphs.

Each page is read by itself, in these steps:

    pdfium       the glyphs and drawings, with what `fonts` knows of each font
    runs         words, numbers and signs, which are all symbols
    composing    signs that are printed as several glyphs
    structures   fractions and roots (`bars`), and accents (`marks`)
    bands        the symbols of each line
    lines        their `matrices`, and `atoms` with their scripts
    displays     displayed formulas and their numbers
    inline       the formulas among the words, by their `evidence` and `bonds`
    latex        the LaTeX of each formula
    paragraphs   words and formulas in reading order

`assembly` then does what needs the whole document: running heads (`furniture`), `headings`,
hyphens and the title.
"""

from pathlib import Path

from mathgrep.documents.readers.pdf.assembly import document_of
from mathgrep.documents.readers.pdf.paragraphs import Paragraph, paragraphs_of
from mathgrep.documents.readers.pdf.pdfium import File, opened
from mathgrep.documents.readers.piece import Reading


def read(path: Path, root: Path) -> Reading:
    with opened(path) as file:
        paragraphs, title = read_pages(file, range(file.page_count)), file.title
    return Reading([document_of(paragraphs, title)])


def read_pages(file: File, indexes: range) -> list[Paragraph]:
    """The paragraphs of some pages, which are the same however the pages are divided."""
    return [one for index in indexes for one in paragraphs_of(file.page(index), index + 1)]
