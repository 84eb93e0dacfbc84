"""Draws a page of a PDF, or a box on it, as a PNG. Only a sandbox imports this module."""

import struct
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

import pypdfium2

from mathgrep.documents.document import Box
from mathgrep.documents.readers.pdf import limits
from mathgrep.documents.readers.pdf.ranges import Source
from mathgrep.runtime.sandbox import allow

_PAGE_SCALE, _BOX_SCALE = 2.5, 4
"""Pixels to a point, which are enough for a screen of twice the usual density."""
_LONGEST_SIDE = 2400
"""In pixels. A larger page is drawn at a smaller scale."""


def size(source: Source, number: int) -> tuple[float, float]:
    with _page(source, number) as page:
        return page.get_width(), page.get_height()


def picture(source: Source, number: int, box: Box | None) -> bytes:
    """Comments and the contents of forms are left out, as they are from the index."""
    with _page(source, number) as page:
        width, height = page.get_size()
        left, top, right, bottom = box or (0, 0, width, height)
        left, top, right, bottom = max(left, 0), max(top, 0), min(right, width), min(bottom, height)
        longest = max(right - left, bottom - top, 1)
        bitmap = page.render(
            scale=min(_BOX_SCALE if box else _PAGE_SCALE, _LONGEST_SIDE / longest),
            crop=(left, height - bottom, width - right, top),
            draw_annots=False,
            may_draw_forms=False,
            rev_byteorder=True,
        )
        return _png(bitmap.to_numpy()[:, :, :3])


@contextmanager
def _page(source: Source, number: int) -> Iterator[Any]:
    allow(limits.SECONDS_FOR_A_PAGE)
    with closing(pypdfium2.PdfDocument(source)) as document:
        yield document[number - 1]


def _png(pixels: Any) -> bytes:
    """Encodes rows of red, green and blue bytes, which spares a dependency on Pillow."""
    height, width, _ = pixels.shape
    chunks = (
        b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0),
        b"IDAT" + zlib.compress(b"".join(b"\0" + row.tobytes() for row in pixels), 3),
        b"IEND",
    )
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(one) - 4) + one + struct.pack(">I", zlib.crc32(one)) for one in chunks
    )
