"""Checks every request's host, origin and URL length, and adds security headers to responses."""

import ipaddress
from collections.abc import Collection
from functools import partial
from urllib.parse import urlsplit

from starlette.middleware.cors import CORSMiddleware
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from mathgrep.web.api import refusal
from mathgrep.web.origins import is_foreign, is_shared

LONGEST_URL = 32_000

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = [
    (b"content-security-policy", _POLICY.encode()),
    (b"x-content-type-options", b"nosniff"),
    # Under `no-referrer`, a browser would post the page's own forms with `Origin: null`.
    (b"referrer-policy", b"same-origin"),
]


class Guard:
    """With `local`, this middleware refuses other host names, which prevents DNS rebinding.

    Pages of the `origins` may read what is shared with other sites, and its refusals too.
    """

    def __init__(self, app: ASGIApp, local: bool, origins: Collection[str]) -> None:
        self._app, self._local, self._origins = app, local, origins
        self._for_origins = CORSMiddleware(
            partial(self._check, origins),
            allow_origins=list(origins),
            allow_methods=["GET", "POST"],
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # A script tag does not tell its page's origin, and the script holds nothing of the index.
        is_public = self._origins and scope["path"] == "/widget.js"
        readers = b"cross-origin-resource-policy", b"cross-origin" if is_public else b"same-origin"

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS, readers]
            await send(message)

        if self._origins and is_shared(scope["path"]):
            await self._for_origins(scope, receive, send_guarded)
        else:
            await self._check((), scope, receive, send_guarded)

    async def _check(
        self, origins: Collection[str], scope: Scope, receive: Receive, send: Send
    ) -> None:
        answer, request = self._app, HTTPConnection(scope)
        is_allowed = request.headers.get("origin") in origins
        if self._local and not _names_this_machine(request.headers.get("host", "")):
            answer = refusal(403, "this server answers only to localhost; see `--host`")
        elif scope["method"] == "POST" and is_foreign(request) and not is_allowed:
            answer = refusal(403, "this server takes no POST from a page of another origin")
        elif len(scope["raw_path"]) + len(scope["query_string"]) > LONGEST_URL:
            answer = refusal(414, f"the URL is longer than {LONGEST_URL:,} bytes; use POST")
        await answer(scope, receive, send)


def _names_this_machine(host: str) -> bool:
    try:
        name = urlsplit(f"//{host}").hostname or ""
        return name.rpartition(".")[2] == "localhost" or ipaddress.ip_address(name).is_loopback
    except ValueError:
        return False
