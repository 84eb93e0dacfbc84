"""Writes small PDFs from content streams, for the tests that need more than a sample."""

import os

from mathgrep.documents.readers.pdf import reading

FONTS = "Times-Roman", "Times-Italic", "Symbol", "Courier", "Times-Bold"
"""They are /F0 to /F4. /F5 is a Type 3 font that does not name its glyphs, and /I an image."""
_GLYPHS = " ".join(f"/g{code}x" for code in range(128))
_PROCEDURES = " ".join(f"/g{code}x 4 0 R" for code in range(128))
_TYPE_3 = (
    "<</Type/Font/Subtype/Type3/FontBBox[0 0 500 700]/FontMatrix[.001 0 0 .001 0 0]"
    f"/FirstChar 0/LastChar 127/Widths[{'500 ' * 128}]/CharProcs<<{_PROCEDURES}>>"
    f"/Encoding<</Differences[0 {_GLYPHS}]>>>>"
)
FIRST_EXTRA = 10
FIRST_PAGE = 100


def stream(content, entries=""):
    return f"<<{entries}/Length {len(content)}>>\nstream\n{content}\nendstream"


def shown(text, x=72, y=700, font=0, size=10):
    return f"BT /F{font} {size} Tf {x} {y} Td ({text}) Tj ET\n"


def equation(left="x", right="y", y=700):
    """A sentence with the formula `left^2 = right`."""
    formula = f"/F1 10 Tf ({left}) Tj /F0 7 Tf 4 Ts (2) Tj 0 Ts /F0 10 Tf ( = ) Tj"
    formula += f" /F1 10 Tf ({right}) Tj"
    return f"BT /F0 10 Tf 72 {y} Td (We know that ) Tj {formula} /F0 10 Tf ( holds here.) Tj ET\n"


def pdf_of(*contents, catalog="", extras=(), size=(612, 792)):
    """Each content is a page. The extra objects are numbered from `FIRST_EXTRA`."""
    fonts = "".join(
        f"/F{at}<</Type/Font/Subtype/Type1/BaseFont/{name}>>" for at, name in enumerate(FONTS)
    )
    numbers = range(FIRST_PAGE, FIRST_PAGE + 2 * len(contents), 2)
    kids = " ".join(f"{number} 0 R" for number in numbers)
    image = "/Subtype/Image/Width 1/Height 1/ColorSpace/DeviceGray/BitsPerComponent 8"
    objects = {
        1: f"<</Type/Catalog/Pages 2 0 R{catalog}>>",
        2: f"<</Type/Pages/Count {len(contents)}/Kids[{kids}]>>",
        3: f"<</Font<<{fonts}/F5 6 0 R>>/XObject<</I 5 0 R>>>>",
        4: stream("500 0 0 0 400 600 d1 0 0 400 600 re f"),
        5: stream("x", image),
        6: _TYPE_3,
        **dict(enumerate(extras, FIRST_EXTRA)),
    }
    for at, (number, content) in enumerate(zip(numbers, contents, strict=True)):
        objects[number] = (
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 {size[0]} {size[1]}]/Resources 3 0 R"
            f"/Contents {number + 1} 0 R/StructParents {at}>>"
        )
        objects[number + 1] = stream(content)
    data, table = bytearray(b"%PDF-1.7\n"), ["xref\n0 1\n0000000000 65535 f \n"]
    for number, body in objects.items():
        table.append(f"{number} 1\n{len(data):010} 00000 n \n")
        data += f"{number} 0 obj\n{body}\nendobj\n".encode("latin-1", "replace")
    trailer = f"trailer\n<</Size {max(objects) + 1}/Root 1 0 R>>\nstartxref\n{len(data)}\n%%EOF\n"
    return bytes(data) + "".join([*table, trailer]).encode()


def crashing(function, source, *arguments):
    """Stands in for the reader in a sandbox, which cannot import a test's own module."""
    if source.name == "bad.pdf":
        os.abort()
    return getattr(reading, function)(source, *arguments)
