"""What cannot be read of a PDF is reported with its cause, and the rest is read."""

import io
from random import Random

import pypdf
import pytest
from pdfs import equation, pdf_of, shown

from mathgrep import Error
from mathgrep.documents.readers.pdf import limits
from mathgrep.documents.readers.pdf.reading import read_whole

SCAN = "q 612 0 0 792 0 0 cm /I Do Q\n"
UNNAMED = shown("Some words in a font that names nothing", font=5)


def outlines(count, x=72, y=500):
    size = Random(0).uniform
    return "".join(
        f"{x + 7 * n} {y} {size(3, 6):.1f} {size(4, 8):.1f} re f\n" for n in range(count)
    )


def sources(reading):
    return [(math.page, math.source) for _, math in reading.documents[0].formulas()]


def encrypted(password):
    writer = pypdf.PdfWriter(clone_from=io.BytesIO(pdf_of(equation())))
    writer.encrypt(password, "owner", algorithm="RC4-128")
    writer.write(data := io.BytesIO())
    return data.getvalue()


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        (SCAN, "a scan.*OCR"),
        (SCAN + shown("Downloaded from a library", y=20), "a scan.*OCR"),
        (outlines(60), "the text is drawn as outlines.*source"),
        (UNNAMED, "the fonts do not say.*source"),
    ],
)
def test_unreadable_pages_are_named_and_a_file_of_them_is_refused(page, cause):
    reading = read_whole(pdf_of(page, equation(), page, page))
    assert [number for number, _ in sources(reading)] == [2]
    with pytest.raises(Error, match=f"^{cause}") as refusal:
        read_whole(pdf_of(page, page))
    assert reading.warnings == [f"pages 1, 3-4: {refusal.value}"]


def test_formulas_in_outlines_among_words_are_reported():
    lines = [shown("We know that", y=y) for y in range(600, 700, 12)]
    shapes = "".join(
        f"{135 + n % 2 * 8} {600 + n // 2 * 12} {3 + n / 5} 6 re f\n" for n in range(18)
    )
    (warning,) = read_whole(pdf_of("".join(lines) + shapes)).warnings
    assert warning.startswith("formulas are drawn as outlines")


def test_an_ocr_layer_gives_words_and_no_formulas():
    reading = read_whole(pdf_of(SCAN + "3 Tr " + equation() + shown("In Courier.", y=600, font=3)))
    parts = [passage.parts for passage in reading.documents[0].passages]
    assert parts == [("We know that x2 = y holds here.",), ("In Courier.",)]
    assert "only words were read" in reading.warnings[0]


def test_backgrounds_blank_pages_and_figures_are_no_gaps():
    assert read_whole(pdf_of(SCAN + equation(), "", equation() + outlines(60))).warnings == []
    assert read_whole(pdf_of(SCAN + shown("The title of a slide", y=740, size=30))).warnings == []
    assert read_whole(pdf_of(outlines(40, y=100), size=(400, 300))).warnings == []


def test_only_a_password_for_opening_keeps_a_file_closed():
    assert sources(read_whole(encrypted(""))) == sources(read_whole(pdf_of(equation())))
    with pytest.raises(Error, match="password"):
        read_whole(encrypted("secret"))


@pytest.mark.parametrize("share", [0.1, 0.5, 0.9])
def test_a_file_that_is_cut_short_is_refused(share):
    data = pdf_of(*[equation()] * 9)
    with pytest.raises(Error, match="end is missing"):
        read_whole(data[: int(share * len(data))])


def test_bytes_before_and_after_a_pdf_do_no_harm():
    assert len(sources(read_whole(b"\n\n" + pdf_of(equation()) + bytes(5000)))) == 1


@pytest.mark.parametrize("limit", ["MOST_BYTES", "MOST_PAGES", "MOST_GLYPHS"])
def test_a_file_past_a_limit_is_refused(monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(Error, match="the limit of"):
        read_whole(pdf_of(equation(), equation()))


def test_a_crowded_or_damaged_page_is_left_out(monkeypatch):
    monkeypatch.setattr(limits, "MOST_GLYPHS_ON_A_PAGE", 100)
    data = pdf_of(equation(), shown("x" * 200), "").replace(b" 104 0 R]", b" 999 0 R]")
    reading = read_whole(data)
    assert len(sources(reading)) == 1
    assert [one[:15] for one in reading.warnings] == ["page 2: more th", "page 3: damaged"]
