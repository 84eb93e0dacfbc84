"""PDFs from programs other than TeX, and fonts that do not tell the truth about their glyphs."""

import re
from pathlib import Path

import numpy as np
import pytest

from mathgrep.documents.readers.pdf.composing import composed
from mathgrep.documents.readers.pdf.differences import differences_in
from mathgrep.documents.readers.pdf.faces import with_faces
from mathgrep.documents.readers.pdf.fonts import Font, font_of
from mathgrep.documents.readers.pdf.glyphs import Page
from mathgrep.documents.readers.pdf.paragraphs import paragraphs_of
from mathgrep.documents.readers.pdf.pdfium import opened
from mathgrep.documents.readers.pdf.runs import symbols_of
from mathgrep.documents.readers.pdf.tables.encodings import UNKNOWN
from mathgrep.formula import parse

SAMPLES = Path(__file__).with_name("samples")


def first_page(source):
    with opened(source) as file:
        return file.page(0)


def formulas_of(page):
    parts = [part for paragraph in paragraphs_of(page, 1) for part in paragraph.parts]
    return [part.source for part in parts if hasattr(part, "source")]


def page_of(*glyphs):
    """A glyph is its font, character, left, baseline, size, and the top and bottom of its ink."""
    fonts = list(dict.fromkeys(glyph[0] for glyph in glyphs))
    place = [
        (x, y, x + size / 2, size, x, top, x + size / 2, bottom)
        for _, _, x, y, size, top, bottom in glyphs
    ]
    indexes, codes = zip(*[(fonts.index(one[0]), ord(one[1])) for one in glyphs], strict=True)
    columns = (
        np.array(indexes),
        np.array(codes),
        np.zeros(len(glyphs), bool),
        np.array(place, float),
    )
    return Page(600, 800, fonts, *columns, np.zeros((0, 4)), np.zeros(0, bool), [], {})


@pytest.mark.parametrize("producer", ["katex", "mathjax", "mathml", "typst"])
def test_the_formulas_are_those_of_the_source(producer):
    sources = re.findall(r"\$+([^$]+)\$+", (SAMPLES / "notes.md").read_text())
    found = formulas_of(first_page(SAMPLES / f"{producer}.pdf"))
    assert [parse(one).code for one in found] == [parse(one).code for one in sources], found


def test_a_publishers_renumbered_glyphs_are_known_by_their_names():
    document = b"""%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 200 200]/Contents 4 0 R
/Resources<</Font<</P 5 0 R>>>>>> endobj
4 0 obj <</Length 42>> stream
BT /P 10 Tf 20 100 Td <0102030504> Tj ET
endstream endobj
5 0 obj <</Type/Font/Subtype/Type1/BaseFont/ABCDEF+MathematicalPi-One/FirstChar 1/LastChar 5
/Widths[600 600 600 600 600]/Encoding<</Differences[1/H9251/H11349/H9252/H99999/H11001]>>>> endobj
trailer <</Root 1 0 R>>"""
    assert "".join(one.text for one in symbols_of(first_page(document))) == f"α≤β+{UNKNOWN}"


def test_a_code_that_two_fonts_of_one_name_use_differently_is_unknown():
    font = b"\n%d 0 obj\n<</BaseFont/%s+CMSY10/Encoding<</Differences[ 1/C0/%s]>>>>\nendobj"
    saved = font % (1, b"AAAAAA", b"C2") + font % (2, b"BBBBBB", b"C6")
    assert differences_in(saved) == {"CMSY10": {1: "C0", 2: UNKNOWN}}


def test_bitmap_fonts_whose_codes_were_shuffled_stay_unknown():
    page = first_page(SAMPLES / "bitmaps.pdf")
    shuffled = -1 - np.random.default_rng(0).permutation(128)[(-1 - page.code) % 128]
    nameless = page._replace(fonts=[Font()] * len(page.fonts), code=shuffled)
    assert not any(font.name for font in with_faces(nameless).fonts)


@pytest.mark.parametrize(("program", "expected"), [(b"true", UNKNOWN), (b"\0\1\0\0", "3")])
def test_the_scripts_of_cambria_math_are_unknown_where_macos_printed_them(program, expected):
    font = font_of("CambriaMath", program, is_italic=False)
    page = page_of(
        (font, "𝑞", 0, 50, 20, 40, 54),
        (font, "3", 10, 54, 14, 44, 54),
        (font, "2", 30, 50, 20, 36, 50),
    )
    assert [one.text for one in symbols_of(page)] == ["𝑞", expected, "2"]


def test_brackets_that_libreoffice_has_scaled_stand_on_the_line():
    signs, letters = (
        font_of(name, b"", is_italic=False) for name in ("OpenSymbol", "Serif-Italic")
    )
    page = page_of(
        (letters, "f", 0, 50, 12, 41, 52),
        (signs, "(", 7, 51, 6.5, 38, 54),
        (letters, "x", 11, 50, 12, 44, 50),
        (signs, ")", 18, 51, 6.5, 38, 54),
    )
    assert {(one.baseline, one.size) for one in composed(symbols_of(page))} == {(50, 12)}


@pytest.mark.parametrize(("dash_font", "expected"), [(0, ["y = a-b"]), (1, ["y = a", "b"])])
def test_an_en_dash_in_the_variables_font_is_a_minus_sign(dash_font, expected):
    fonts = Font("Serif-Italic", is_italic=True), Font("Serif")
    line = zip("y=a–b", (0, 1, 0, dash_font, 0), strict=True)
    glyphs = [(fonts[f], one, 100 + 7 * n, 100, 10, 93, 100) for n, (one, f) in enumerate(line)]
    assert formulas_of(page_of(*glyphs)) == expected
