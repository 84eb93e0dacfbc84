"""Tells a bad request from a broken index, whose whereabouts are not the client's business."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from starlette.exceptions import HTTPException

import mathgrep
from mathgrep.web.api import Given


@contextmanager
def as_http(index: mathgrep.Index, given: Given) -> Iterator[None]:
    try:
        yield
    except mathgrep.Error as problem:
        # An error about `in` begins by quoting it, whatever it is.
        own_words = str(problem).removeprefix(f"{given.get('in')}: ")
        if str(index.location) not in own_words and _is_readable(index):
            raise HTTPException(400, str(problem)) from None
        logging.getLogger("mathgrep").error("mathgrep: %s", problem)
        raise HTTPException(503, "the index cannot be read; the server's log says why") from None


def _is_readable(index: mathgrep.Index) -> bool:
    try:
        index.info()
    except mathgrep.Error:
        return False
    return True
