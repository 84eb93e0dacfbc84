"""Makes odd PDFs of any seed: glyphs strewn over a page, and samples with a mutated page."""

import io
import re
from functools import cache
from pathlib import Path
from random import Random

import pypdf
from pdfs import pdf_of

SAMPLES = Path(__file__).parent / "documents/readers/pdf/samples"
NUMBER = re.compile(rb"(?<![\w/.])-?\d+\.?\d*")
EXTREMES = "0", "-1", "0.0001", "32767", "-2000000000", "99999999999999999999.0"
WORDS = "x", "sin", "lim", "the", "Theorem 1.", "\\(1\\)", "2", ".", "-", "=", "\\(", "\\)", "|"
OPERATORS = b"q", b"Q", b"BT", b"ET", b"3 Tr", b"0 Tz", b"-1 0 0 1 0 0 cm", b"0 0 0 0 0 0 Tm"


def strewn(seed):
    """Glyphs and rules, mostly as near to one another as they are in formulas."""
    random, parts, x, y = Random(seed), [], 100, 600
    for _ in range(random.randrange(150)):
        x += random.choice([0, 0, 3, 5, 5, 8, -6, 30, 100 - x])
        y += random.choice([0, 0, 0, 0, 4, -4, 7, -7, -12])
        size = random.choice([10] * 12 + [7] * 4 + [5, 14, 30, *EXTREMES[:4]])
        if random.random() < 0.12:
            width, height = random.choice([0.4, 5, 12, 60]), random.choice([0, 0.4, 0.4, 12])
            parts.append(f"{x} {y + 3} {width} {height} re f")
        else:
            text = random.choice([*WORDS, *[f"\\{random.randrange(256):03o}"] * len(WORDS)])
            parts.append(f"BT /F{random.choice('0011222345')} {size} Tf {x} {y} Td ({text}) Tj ET")
    return pdf_of("\n".join(parts), size=random.choice([(612, 792)] * 8 + [(1, 1), (0, 0)]))


@cache
def pages():
    return [page for path in sorted(SAMPLES.glob("*.pdf")) for page in pypdf.PdfReader(path).pages]


def mutated(seed):
    """A page of a sample, in which numbers are changed and stretches are moved or lost."""
    random, writer = Random(seed), pypdf.PdfWriter()
    page = writer.add_page(random.choice(pages()))
    share = random.choice([0, 0.01, 0.1])

    def changed(number):
        if random.random() >= share:
            return number[0]
        near = [f"{float(number[0]) * random.uniform(-2, 2):.2f}"] * 20
        return random.choice([*near, *EXTREMES]).encode()

    lines = NUMBER.sub(changed, page.get_contents().get_data()).replace(b"TJ", b"TJ\n").split(b"\n")
    for _ in range(random.randrange(12)):
        at, other, length = *[random.randrange(len(lines) + 1) for _ in "ab"], random.randrange(9)
        edits = [], lines[other : other + length], [random.choice(OPERATORS)]
        lines[at : at + random.randrange(4)] = random.choice(edits)
    content = pypdf.generic.ContentStream(None, writer)
    content.set_data(b"\n".join(lines))
    page.replace_contents(content)
    writer.write(data := io.BytesIO())
    return data.getvalue()
