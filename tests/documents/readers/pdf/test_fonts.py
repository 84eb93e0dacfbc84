import random

import pytest

from mathgrep.documents.readers.pdf.fonts import font_of
from mathgrep.documents.readers.pdf.programs import glyph_names
from mathgrep.documents.readers.pdf.spelling import spelled
from mathgrep.documents.readers.pdf.symbols import kind_of
from mathgrep.documents.readers.pdf.tables.encodings import ENCODINGS, TEXT_ENCODINGS
from mathgrep.documents.readers.pdf.tables.signs import LATEX
from mathgrep.formula import parse


def latex(name, code, program=b""):
    font = font_of(name, program, is_italic=False)
    text = font.character(code)
    return spelled(text, kind_of(text, font.is_math, font.alphabet), font, False)


def unmapped(code):
    return -1 - code


@pytest.mark.parametrize(
    ("name", "code", "expected"),
    [
        ("ABCDEF+CMEX10", unmapped(88), r"\sum"),
        ("CMSY10", ord("F"), r"\mathcal{F}"),
        ("MSBM10", ord("R"), r"\mathbb{R}"),
        ("EUFM10", ord("g"), r"\mathfrak{g}"),
        ("CMMIB10", ord("σ"), r"\boldsymbol{\sigma}"),
        ("CMMI10", ord("ϕ"), r"\phi"),
        ("CambriaMath", ord("𝜗"), r"\vartheta"),
        ("CambriaMath", ord("𝐯"), r"\mathbf{v}"),
        ("Fourier-Math-Cal", ord("C"), r"\mathcal{C}"),
        ("NewTXMI7", ord("x"), "x"),
        ("NewTXMI", ord("★"), r"\star"),
        ("KaTeX_AMS-Regular", ord("R"), r"\mathbb{R}"),
        ("ArevSans-Oblique", 0xEBF8, "x"),
        ("AdvP4C4E74", ord("¼"), "="),
        ("AdvP4C4E74", ord("2"), r"\in"),
        ("MathematicalPi-One", ord("5"), "="),
        ("MathematicalPi-Six", ord("5"), r"\unknownglyph"),
        ("MT-Extra", 0xF04C, r"\cdots"),
        ("OpenSymbol", ord("¿"), r"\unknownglyph"),
        ("SymbolMT", 0xF0A5, r"\infty"),
        ("SymbolMT", 0xF0F2, r"\int"),
    ],
)
def test_a_glyph_is_known_by_its_font(name, code, expected):
    assert latex(name, code) == expected


def test_a_renamed_font_is_known_by_the_names_of_its_glyphs():
    program = b"%!PS-AdobeFont-1.0\ndup 0 /minus put\ndup 50 /element put\ndup 65 /A put"
    assert latex("Fa", ord("A"), program) == r"\mathcal{A}"
    assert latex("Fa", unmapped(56), program) == r"\forall"


def test_an_unknown_glyph_makes_a_formula_unparsed():
    assert not parse(f"x {latex('Strange-Pi', unmapped(3))} y").parsed


def test_each_encoding_has_all_its_codes():
    assert {len(table) for table in ENCODINGS.values()} == {128}
    assert [len(table) for table in TEXT_ENCODINGS.values()] == [128, 256]


def test_each_command_is_known_to_the_grammar():
    assert [command for command in LATEX.values() if not parse(f"a {command} b").parsed] == []


def test_a_damaged_font_program_gives_names_or_none():
    chance = random.Random(0)
    for _ in range(2000):
        body = bytes(chance.choice([0, 0, 1, 1, 2, 15, 16, 17, 150, 255]) for _ in range(60))
        assert all(code < 512 for code in glyph_names(b"\x01\x00\x04\x01" + body))
