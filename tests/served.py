"""Handlers that the tests put into a server. Its worker processes import them from here."""

import logging
import os
import time

from starlette.exceptions import HTTPException
from starlette.responses import Response

from mathgrep.runtime.cancellation import checkpoint


def as_asked(_index, given):
    """By default it never ends, and tells on standard error when it starts and stops."""
    match given.get("q"):
        case "process":
            return Response(str(os.getpid()))
        case "refuse":
            logging.getLogger("mathgrep").error("the reason")
            raise HTTPException(status_code=418, detail="refused")
        case "fail":
            raise ZeroDivisionError
    os.write(2, b"started\n")
    try:
        while True:
            checkpoint()
            time.sleep(0.01)
    finally:
        os.write(2, b"stopped\n")
