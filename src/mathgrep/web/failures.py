"""Maps errors to HTTP: 400 for a bad request, 503 for a broken index, whose path stays private."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from starlette.exceptions import HTTPException

import mathgrep
from mathgrep.web.api import Given
from mathgrep.web.parameters import values_of


@contextmanager
def as_http(index: mathgrep.Index, given: Given) -> Iterator[None]:
    try:
        yield
    except mathgrep.Error as problem:
        # An error about `in` begins with its value, which may contain the index's path.
        paths = values_of(given, "in")
        own_words = min((str(problem).removeprefix(f"{one}: ") for one in ["", *paths]), key=len)
        if str(index.location) not in own_words and _is_readable(index):
            raise HTTPException(400, str(problem)) from None
        logging.getLogger("mathgrep").error("%s", problem)
        raise HTTPException(503, "the index cannot be read; the server's log says why") from None


def _is_readable(index: mathgrep.Index) -> bool:
    try:
        index.info()
    except mathgrep.Error:
        return False
    return True
