"""Reads PDFs, and rebuilds their formulas from the places of the glyphs.

Each page is read by itself, in these steps:

    pdfium       the glyphs and drawings, with what `fonts` knows of each font (and its
                 `programs` and `differences`), nameless fonts by their `faces`, and what
                 `browsers` draw in place of glyphs
    runs         words, numbers and signs, which are all symbols
    line_numbers those of a draft, which are dropped
    composing    signs that are printed as several glyphs
    structures   fractions and roots (`bars`), and accents (`marks`)
    bands        the symbols of each line
    lines        their `matrices`, and `atoms` with their scripts
    proofs       the squares that end proofs
    displays     displayed formulas and their numbers
    inline       the formulas among the words, by their `evidence` and `bonds`
    latex        the LaTeX of each formula
    paragraphs   words and formulas in reading order

`assembly` then does what needs the whole document: running heads (`furniture`), the `flow` of
sentences over pages, `headings`, hyphens and the title.

Around these steps, `ranges` spreads the pages over sandboxes, in which
`reading` holds a file to the `limits`, `gaps` tells what cannot be read, and `scans` reads OCR.
`tagged` takes a formula's MathML or TeX from the file, if it is there. `rendering` draws a
page for the web page.
"""

from collections.abc import Iterator
from pathlib import Path

from mathgrep.documents.readers.pdf.ranges import read_isolated
from mathgrep.documents.readers.piece import Piece, Reading
from mathgrep.runtime.workers import Waiting


def pieces(path: Path, root: Path) -> Iterator[Piece]:
    yield Piece(Waiting(read_isolated, path), path.stat().st_size)


def read(path: Path, root: Path) -> Reading:
    """Reads a trusted PDF in this process, where a test or a profiler can watch."""
    from mathgrep.documents.readers.pdf.reading import read_whole

    return read_whole(path)
