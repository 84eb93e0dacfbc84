"""Routes each URL to its handler."""

from collections.abc import Awaitable, Callable, Collection
from functools import partial
from importlib.metadata import distribution
from pathlib import Path

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

import mathgrep
from mathgrep.display import templating
from mathgrep.web import api, openapi, pages, pictures, teaching, widget
from mathgrep.web.activity import Activity
from mathgrep.web.failures import as_http
from mathgrep.web.guard import Guard
from mathgrep.web.parameters import given_in, known
from mathgrep.web.pool import Pool
from mathgrep.web.scheduler import Scheduler
from mathgrep.web.waiting import while_wanted

Handler = Callable[[mathgrep.Index, api.Given], Response]
Runner = Callable[[Callable[[mathgrep.Index], Response]], Awaitable[Response]]

_HANDLERS: dict[str, Handler] = {
    "/api/search": api.search,
    "/api/show": api.show,
    "/api/compare": api.compare,
    "/api/info": api.info,
    "/openapi.json": lambda _index, _given: api.as_json(openapi.description()),
    "/": pages.search,
    "/document": pages.document,
    "/picture": pictures.picture,
    "/compare": pages.compare,
    "/families": teaching.families,
    "/upload": teaching.upload,
    "/similar": teaching.similar,
    "/worksheet": teaching.worksheet,
    "/worksheet.tex": teaching.latex,
    "/typeset": pages.typeset,
    "/widget.js": widget.script,
    "/widget/hits": widget.hits,
}
"""A handler may run in a worker process, so it is a module's function and keeps no state."""
_QUICK = {"/api/info", "/openapi.json", "/widget.js"}
"""These have a queue of their own, so that they answer however many searches are running."""
# Some systems' MIME tables call JavaScript plain text, which a browser then refuses to run.
_MEDIA_TYPES = {
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".ttf": "font/ttf",
}
_FONT = "ziamath/fonts/STIXTwoMath-Regular.ttf"


def application(
    index: mathgrep.Index,
    pool: Pool,
    activity: Activity,
    *,
    timeout: float,
    local: bool = True,
    origins: Collection[str] = (),
) -> ASGIApp:
    """Builds the app that serves the page and the API.

    A request is stopped after `timeout` seconds. With `local`, only local hosts are accepted.
    Pages of the `origins` may call the API.
    """
    quick = Scheduler()

    def at_once(work: Callable[[mathgrep.Index], Response]) -> Awaitable[Response]:
        return quick.run(partial(work, index))

    async def answer(handler: Handler, run: Runner, request: Request) -> Response:
        given = request.state.given = await given_in(request)
        if not request.scope["path"].startswith("/api/"):
            given = known(given)
        return await while_wanted(run(partial(_handle, handler, given)), request, timeout)

    async def status(_request: Request) -> Response:
        return api.as_json(activity.status._asdict())

    font = Path(str(distribution("ziamath").locate_file(_FONT)))
    files = [*Path(__file__).with_name("static").iterdir(), templating.STYLESHEET, font]
    routes = [
        *(
            Route(
                url,
                partial(answer, one, at_once if url in _QUICK else pool.run),
                methods=["GET", "POST"],
            )
            for url, one in _HANDLERS.items()
        ),
        Route("/api/status", status),
        *(Route(f"/static/{file.name}", partial(_send_file, file)) for file in files),
    ]
    failures = dict.fromkeys([HTTPException, ClientDisconnect, Exception], _explain)
    return Guard(Starlette(routes=routes, exception_handlers=failures), local, origins)


def _handle(handler: Handler, given: api.Given, index: mathgrep.Index) -> Response:
    with as_http(index, given):
        return handler(index, given)


async def _send_file(file: Path, _request: Request) -> Response:
    headers = {"cache-control": "max-age=3600"}
    return FileResponse(file, headers=headers, media_type=_MEDIA_TYPES[file.suffix])


async def _explain(request: Request, problem: Exception) -> Response:
    """Reports an error as a page if a browser asked for one, and otherwise as JSON."""
    if not isinstance(problem, HTTPException):
        problem = HTTPException(500, "the server failed; its log says why")
    path = request.scope["path"]
    if path.startswith("/api/") or "text/html" not in request.headers.get("accept", ""):
        return api.refusal(problem.status_code, problem.detail, problem.headers)
    return pages.failure(path, getattr(request.state, "given", {}), problem)
