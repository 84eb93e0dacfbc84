"""Waits for a request's work for only as long as its answer is wanted."""

import asyncio
from collections.abc import Awaitable

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response


async def while_wanted(work: Awaitable[Response], request: Request, seconds: float) -> Response:
    """Cancel the work if the client leaves, the time is up or the server shuts down.

    The request's body must have been read.
    """
    answer, departure = asyncio.ensure_future(work), asyncio.ensure_future(_departure(request))
    tasks = answer, departure
    try:
        done, _ = await asyncio.wait(tasks, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
    except asyncio.CancelledError:
        raise HTTPException(503, "the request was stopped, as the server shuts down") from None
    finally:
        for task in tasks:
            task.cancel()
    if answer in done:
        return answer.result()
    if departure in done:
        raise ClientDisconnect
    limit = f"the server's time limit of {seconds:g} s"
    raise HTTPException(503, f"the request was stopped at {limit}; ask for less, or try later")


async def _departure(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass
