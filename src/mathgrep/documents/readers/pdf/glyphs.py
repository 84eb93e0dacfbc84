"""What is printed on a page, before anything is made of it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mathgrep.documents.readers.pdf.fonts import Font
from mathgrep.documents.readers.pdf.tagged.marked import Marked

Floats = NDArray[np.float64]


class Page(NamedTuple):
    """The upright glyphs of a page, in the order of drawing, and its other drawings.

    Lengths are in points, from the top left corner.
    """

    width: float
    height: float
    fonts: list[Font]
    font: NDArray[np.int64]
    """For each glyph, the index of its font."""
    code: NDArray[np.int64]
    """A UTF-16 unit or, if the file gives no Unicode, -1 minus the glyph's code in its font."""
    follows_space: NDArray[np.bool_]
    place: Floats
    """The origin's x and y, where the glyph ends, its size, and the box of its ink."""
    drawings: Floats
    """The left, top, right and bottom of each path and image."""
    is_path: NDArray[np.bool_]
    lost: list[tuple[Font, list[float]]]
    """The font and the box of each glyph that has ink but the code of a space."""
    cut: dict[tuple[float, ...], float]
    """The box that is shown of each object that is larger than the page, and its whole width."""
    marked: Marked | None = None
    is_invisible: bool = False
    """Whether most of the glyphs leave no ink, as those that OCR lays over a scan."""
