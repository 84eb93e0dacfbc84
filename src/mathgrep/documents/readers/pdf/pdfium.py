"""Gets the glyphs and the drawings of each page from pdfium."""

import ctypes
import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
import pypdfium2
from pypdfium2 import raw

from mathgrep.documents.readers.pdf import limits
from mathgrep.documents.readers.pdf.browsers import with_drawn_signs
from mathgrep.documents.readers.pdf.differences import differences_in
from mathgrep.documents.readers.pdf.faces import with_faces
from mathgrep.documents.readers.pdf.fonts import Font, font_of
from mathgrep.documents.readers.pdf.glyphs import Floats, Page
from mathgrep.documents.readers.pdf.tagged.marked import marked_in
from mathgrep.runtime.bulk_calls import Words, addresses, call_for_each
from mathgrep.runtime.errors import Error

_LOCK = Lock()
"""pdfium is not thread-safe."""
_DEEPEST_FORM = 8
_FARTHEST = 1e6
_SPACE = 32
_LOWEST_LOST_GLYPH = 17
_ITALIC_FLAG = 64
_MOST_CUT = 200


class LostPageError(Error):
    def __init__(self, *, is_crowded: bool) -> None:
        super().__init__("a page has too many glyphs" if is_crowded else "a page is damaged")
        self.is_crowded = is_crowded


class File:
    """An open PDF."""

    def __init__(self, document: Any) -> None:
        self._document = document
        self._fonts: dict[tuple[bytes, int], Font] = {}
        self._differences: Callable[[], dict[str, dict[int, str]]] = dict
        self.page_count: int = len(document)

    @property
    def title(self) -> str:
        return " ".join(self._document.get_metadata_value("Title").split())

    def decrypted(self) -> bytes | None:
        """A copy without encryption, if the file has any."""
        if raw.FPDF_GetSecurityHandlerRevision(self._document.raw) < 0:
            return None
        self._document.save(copy := io.BytesIO(), flags=raw.FPDF_REMOVE_SECURITY)
        return copy.getvalue()

    def page(self, index: int) -> Page:
        page = raw.FPDF_LoadPage(self._document.raw, index)
        if not page:
            raise LostPageError(is_crowded=False)
        text = raw.FPDFText_LoadPage(page)
        try:
            if raw.FPDFText_CountChars(text) > limits.MOST_GLYPHS_ON_A_PAGE:
                raise LostPageError(is_crowded=True)
            self._differences = cache(partial(_differences, self._document, index))
            return with_drawn_signs(with_faces(self._read(page, text)))
        finally:
            raw.FPDFText_ClosePage(text)
            raw.FPDF_ClosePage(page)

    def _read(self, page: Any, text: Any) -> Page:
        view = _view(page)
        objects, types, bounds = _objects(page, raw.FPDFPage_CountObjects(page), view, 0)
        codes, unmapped, owners, places = _characters(_address(text), raw.FPDFText_CountChars(text))
        origins = _moved(places[:, :2], view)
        ink = _moved_boxes(places[:, [2, 4, 3, 5]], view)
        ends = _moved_boxes(places[:, 6:], view)[:, 2]

        distinct, first, owner = np.unique(owners, return_index=True, return_inverse=True)
        sizes, matrices = np.zeros(len(distinct), np.float32), np.zeros((len(first), 6), np.float32)
        call_for_each(raw.FPDFTextObj_GetFontSize, len(distinct), distinct, addresses(sizes))
        call_for_each(
            raw.FPDFText_GetMatrix, len(first), _address(text), first, addresses(matrices)
        )
        along = (matrices[:, :2] @ view[:2]) * sizes[:, None]
        # microtype changes the width of each line's glyphs a little, and LibreOffice stretches the
        # height of brackets a lot. What is left unchanged tells the size.
        heights = np.abs((matrices[:, 2:4] @ view[:2])[:, 1] * sizes)
        sizes = np.where(np.abs(heights - along[:, 0]) < 0.05 * heights, heights, along[:, 0])
        is_upright = (np.abs(along[:, 1]) < 0.05 * along[:, 0]) & (distinct != 0)
        handles, font = np.unique(
            call_for_each(raw.FPDFTextObj_GetFont, len(distinct), distinct), return_inverse=True
        )
        is_blank = ~unmapped & np.isin(codes, (9, 10, 13, _SPACE, 0xA0))
        kept = is_upright[owner] & ~is_blank
        is_drawing = (types == raw.FPDF_PAGEOBJ_PATH) | (types == raw.FPDF_PAGEOBJ_IMAGE)
        fonts = [self._font(handle) for handle in handles.tolist()]
        lost, cut = [], {}
        longest = 2 * max(raw.FPDF_GetPageWidthF(page), raw.FPDF_GetPageHeightF(page))
        is_huge = (bounds[:, 2:] - bounds[:, :2]).max(axis=1) > longest
        for at in np.flatnonzero(is_huge)[:_MOST_CUT]:
            width, shown = bounds[at, 2] - bounds[at, 0], _shown(int(objects[at]), bounds[at], view)
            ink[owners == objects[at]] = bounds[at] = shown
            cut[tuple(shown.tolist())] = float(width)
        if any(one.encoding == "extension" for one in fonts):
            is_text = types == raw.FPDF_PAGEOBJ_TEXT
            lost = self._lost(objects[is_text], bounds[is_text], owners[kept], ink[kept])
        own = slice(raw.FPDFPage_CountObjects(page))
        return Page(
            raw.FPDF_GetPageWidthF(page),
            raw.FPDF_GetPageHeightF(page),
            fonts,
            font[owner][kept],
            np.where(unmapped, -1 - codes, codes)[kept],
            np.roll(is_blank, 1)[kept],
            np.column_stack([origins, ends, sizes[owner], ink])[kept],
            bounds[is_drawing],
            types[is_drawing] == raw.FPDF_PAGEOBJ_PATH,
            lost,
            cut,
            is_invisible=_is_invisible(owners[kept]),
            marked=marked_in(objects[own], bounds[own], owners, np.where(unmapped, 0xFFFD, codes)),
        )

    def _lost(
        self, objects: Words, bounds: Floats, owners: Words, ink: Floats
    ) -> list[tuple[Font, list[float]]]:
        """pdfium may drop a tall bracket of code 32 as a space, but its object's box shows it."""
        lost = []
        is_tall = bounds[:, 3] - bounds[:, 1] > _LOWEST_LOST_GLYPH
        handles = call_for_each(raw.FPDFTextObj_GetFont, int(is_tall.sum()), objects[is_tall])
        for one, handle, box in zip(objects[is_tall], handles, bounds[is_tall], strict=True):
            left, top, right, bottom = box.tolist()
            shown = ink[owners == one]
            edges = [left, *np.sort(shown[:, [0, 2]], axis=None).tolist(), right]
            width = (bottom - top) / 6
            for start, end in zip(edges[::2], edges[1::2], strict=True):
                if end - start > 0.8 * width and (start == left or end == right):
                    start = start if start == left else end - width
                    lost.append((self._font(int(handle)), [start, top, start + width, bottom]))
        return lost

    def _font(self, address: int) -> Font:
        handle = ctypes.cast(address, raw.FPDF_FONT)
        name, length = ctypes.create_string_buffer(256), ctypes.c_size_t()
        raw.FPDFFont_GetBaseFontName(handle, name, len(name))
        raw.FPDFFont_GetFontData(handle, None, 0, length)
        key = name.value, length.value
        if key not in self._fonts:
            program = (ctypes.c_uint8 * length.value)()
            raw.FPDFFont_GetFontData(handle, program, len(program), length)
            flags = max(0, raw.FPDFFont_GetFlags(handle))
            self._fonts[key] = font_of(
                name.value.decode("latin-1"),
                bytes(program),
                is_italic=bool(flags & _ITALIC_FLAG),
                differences=lambda known: self._differences().get(known, {}),
            )
        return self._fonts[key]


@contextmanager
def opened(path: Path | bytes) -> Iterator[File]:
    with _LOCK:
        try:
            document = pypdfium2.PdfDocument(path)
        except pypdfium2.PdfiumError as problem:
            if problem.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                raise Error("a PDF with a password; save a copy without one") from None
            raise Error("not a PDF, or a damaged one") from None
        try:
            yield File(document)
        finally:
            document.close()


def _is_invisible(owners: Words) -> bool:
    modes = call_for_each(raw.FPDFTextObj_GetTextRenderMode, len(owners), owners).astype(np.int32)
    return bool(2 * (modes == raw.FPDF_TEXTRENDERMODE_INVISIBLE).sum() > len(owners))


def _shown(address: int, box: Floats, view: Floats) -> Floats:
    """The part of an object's box that lies within the boxes of its clipping paths."""
    clip = raw.FPDFPageObj_GetClipPath(ctypes.cast(address, raw.FPDF_PAGEOBJECT))
    shown, x, y = box.copy(), ctypes.c_float(), ctypes.c_float()
    for path in range(raw.FPDFClipPath_CountPaths(clip) if clip else 0):
        corners = []
        for at in range(min(raw.FPDFClipPath_CountPathSegments(clip, path), _MOST_CUT)):
            raw.FPDFPathSegment_GetPoint(raw.FPDFClipPath_GetPathSegment(clip, path, at), x, y)
            corners.append((x.value, y.value))
        if corners:
            moved = _moved(np.array(corners), view)
            shown = shown.clip(np.tile(moved.min(axis=0), 2), np.tile(moved.max(axis=0), 2))
    return shown


def _differences(document: Any, index: int) -> dict[str, dict[int, str]]:
    """pdfium shows the dictionaries of a page's fonts only in a copy that it saves."""
    saved, copy = io.BytesIO(), pypdfium2.PdfDocument.new()
    try:
        copy.import_pages(document, [index])
        copy.save(saved)
    except pypdfium2.PdfiumError:
        return {}
    finally:
        copy.close()
    return differences_in(saved.getvalue())


def _address(handle: Any) -> int:
    return ctypes.cast(handle, ctypes.c_void_p).value or 0


def _characters(text: int, count: int) -> tuple[Words, Any, Words, Floats]:
    """Returns each character's code, whether that is not Unicode, its text object and its place."""
    count = max(0, count)
    index = np.arange(count)
    codes = call_for_each(raw.FPDFText_GetUnicode, count, text, index) & 0xFFFFFFFF
    errors = call_for_each(raw.FPDFText_HasUnicodeMapError, count, text, index).astype(np.int32)
    owners = call_for_each(raw.FPDFText_GetTextObject, count, text, index)
    exact, loose = np.zeros((count, 6)), np.zeros((count, 4), np.float32)
    fields = [addresses(exact) + 8 * field for field in range(6)]
    call_for_each(raw.FPDFText_GetCharOrigin, count, text, index, *fields[:2])
    call_for_each(raw.FPDFText_GetCharBox, count, text, index, *fields[2:])
    call_for_each(raw.FPDFText_GetLooseCharBox, count, text, index, addresses(loose))
    return codes, (errors > 0) | (codes == 0), owners, np.hstack([exact, loose])


def _objects(parent: Any, count: int, view: Floats, depth: int) -> tuple[Words, Any, Floats]:
    """Returns the objects of a page or form and of the forms in it, their types and their boxes."""
    count = max(0, count)
    get = raw.FPDFFormObj_GetObject if depth else raw.FPDFPage_GetObject
    objects = call_for_each(get, count, _address(parent), np.arange(count))
    types = call_for_each(raw.FPDFPageObj_GetType, count, objects).astype(np.int32)
    bounds = np.zeros((count, 4), np.float32)
    sides = [addresses(bounds) + 4 * side for side in range(4)]
    call_for_each(raw.FPDFPageObj_GetBounds, count, objects, *sides)
    found = [(objects, types, _moved_boxes(bounds, view))]
    for address in objects[(types == raw.FPDF_PAGEOBJ_FORM) & (depth < _DEEPEST_FORM)].tolist():
        form, m = ctypes.cast(address, raw.FPDF_PAGEOBJECT), raw.FS_MATRIX()
        raw.FPDFPageObj_GetMatrix(form, m)
        inner = np.array([[m.a, m.b, 0], [m.c, m.d, 0], [m.e, m.f, 1]]) @ view
        found.append(_objects(form, raw.FPDFFormObj_CountObjects(form), inner, depth + 1))
    objects, types, boxes = map(np.concatenate, zip(*found, strict=True))
    return objects, types, boxes


def _view(page: Any) -> Floats:
    """The matrix from the page's own space to points from the top left corner, as it is shown."""
    box = raw.FS_RECTF()
    raw.FPDF_GetPageBoundingBox(page, box)
    by_rotation = (
        [[1, 0], [0, -1], [-box.left, box.top]],
        [[0, 1], [1, 0], [-box.bottom, -box.left]],
        [[-1, 0], [0, 1], [box.right, -box.bottom]],
        [[0, -1], [-1, 0], [box.top, box.right]],
    )
    return np.array(by_rotation[raw.FPDFPage_GetRotation(page) % 4], np.float64)


def _moved(points: Any, view: Floats) -> Floats:
    x, y = np.fmin(np.fmax(points, -_FARTHEST), _FARTHEST).T  # These two also replace NaN.
    moved: Floats = np.column_stack([x * a + y * b + c for a, b, c in view.T.tolist()])
    return moved.clip(-_FARTHEST, _FARTHEST)


def _moved_boxes(boxes: Any, view: Floats) -> Floats:
    one, other = _moved(boxes[:, :2], view), _moved(boxes[:, 2:], view)
    return np.hstack([np.minimum(one, other), np.maximum(one, other)])
