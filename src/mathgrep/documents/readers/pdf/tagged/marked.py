"""Gets a page's marked content from pdfium: which objects bear an identifier or an /ActualText."""

import ctypes
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pypdfium2 import raw

from mathgrep.runtime.bulk_calls import Words, addresses, call_for_each

_DEEPEST_MARK = 8
_SHORTEST_TEX = 3
_KEY = ctypes.create_string_buffer(b"ActualText")


class Marked(NamedTuple):
    identifiers: NDArray[np.int32]
    """For each of the page's own objects, the MCID that ties it to the structure tree, or -1."""
    boxes: NDArray[np.float64]
    replaced: list[tuple[str, list[int]]]
    """Each /ActualText, with the indexes of the objects that it stands for."""
    owners: NDArray[np.int32]
    """For each character, the MCID of its object."""
    codes: Words
    """For each character, a UTF-16 unit."""

    def text_of(self, identifier: int) -> str:
        units = self.codes[self.owners == identifier].tolist()
        text = "".join([chr(unit) if unit < 0x110000 else "\ufffd" for unit in units])
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def marked_in(
    objects: Words, boxes: NDArray[np.float64], owners: Words, codes: Words
) -> Marked | None:
    """`owners` and `codes` give each character's object and its Unicode."""
    depths = _integers(raw.FPDFPageObj_CountMarks, objects)
    if not (depths > 0).any():
        return None
    identify = raw.FPDFPageObj_GetMarkedContentID
    replaced = _replaced(objects, depths)
    return Marked(_integers(identify, objects), boxes, replaced, _integers(identify, owners), codes)


def _replaced(objects: Words, depths: NDArray[np.int32]) -> list[tuple[str, list[int]]]:
    members: dict[tuple[int, int], list[int]] = {}
    for depth in range(min(depths.max(), _DEEPEST_MARK)):
        (deep,) = (depths > depth).nonzero()
        marks = call_for_each(raw.FPDFPageObj_GetMark, len(deep), objects[deep], depth)
        sizes = np.zeros(len(marks), ctypes.c_ulong)
        get, key = raw.FPDFPageObjMark_GetParamBlobValue, ctypes.addressof(_KEY)
        call_for_each(get, len(marks), marks, key, 0, 0, addresses(sizes))
        for at in np.flatnonzero(sizes >= _SHORTEST_TEX).tolist():
            members.setdefault((int(marks[at]), int(sizes[at])), []).append(int(deep[at]))
    return [(_actual_text(*mark), indexes) for mark, indexes in members.items()]


def _actual_text(address: int, size: int) -> str:
    data, mark = (ctypes.c_ubyte * size)(), ctypes.cast(address, raw.FPDF_PAGEOBJECTMARK)
    raw.FPDFPageObjMark_GetParamBlobValue(mark, _KEY, data, size, ctypes.c_ulong())
    is_utf16 = bytes(data[:2]) in (b"\xfe\xff", b"\xff\xfe")
    return bytes(data).decode("utf-16" if is_utf16 else "utf-8-sig", "replace")


def _integers(function: Any, objects: Words) -> NDArray[np.int32]:
    return call_for_each(function, len(objects), objects).astype(np.int32)
