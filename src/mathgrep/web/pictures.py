"""Serves pictures of the pages of indexed PDFs."""

from typing import NamedTuple, cast

from starlette.exceptions import HTTPException
from starlette.responses import Response

import mathgrep
from mathgrep.documents.document import Box
from mathgrep.web.api import Given
from mathgrep.web.parameters import Picture, checked

_NO_PICTURE = "no indexed PDF has such a page, or the file has changed since it was indexed"


class Sheet(NamedTuple):
    """A page of a PDF, with a box on it to highlight."""

    key: str
    number: int
    box: Box | None
    size: tuple[float, float] | None
    """Its width and height in points, or None if the file is no longer the one that was indexed."""


def picture(index: mathgrep.Index, given: Given) -> Response:
    asked = checked(Picture, given)
    box = cast(Box, tuple(map(float, asked.cut.split(",")))) if asked.cut else None
    pdf = index._pdf(int(asked.doc, 16))
    if not (pdf and (png := pdf.picture(asked.at, box))):
        raise HTTPException(404, _NO_PICTURE)
    return Response(png, media_type="image/png", headers={"cache-control": "no-store"})


def sheet(index: mathgrep.Index, key: str, number: int, box: Box | None) -> Sheet | None:
    """A page of the document that has this key, or None if that is not a PDF."""
    pdf = index._pdf(int(key, 16))
    return Sheet(key, number, box, pdf.size(number)) if pdf else None
