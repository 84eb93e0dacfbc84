"""Checks every request's host, origin and URL length, and adds security headers to responses."""

import ipaddress
from urllib.parse import urlsplit

from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from mathgrep.web.api import refusal
from mathgrep.web.origins import is_foreign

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
    (b"cross-origin-resource-policy", b"same-origin"),
]


class Guard:
    """With `local`, this middleware refuses other host names, which prevents DNS rebinding."""

    def __init__(self, app: ASGIApp, local: bool) -> None:
        self._app, self._local = app, local

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        answer, request = self._app, HTTPConnection(scope)
        if self._local and not _names_this_machine(request.headers.get("host", "")):
            answer = refusal(403, "this server answers only to localhost; see `--host`")
        elif scope["method"] == "POST" and is_foreign(request):
            answer = refusal(403, "this server takes no POST from a page of another origin")
        elif len(scope["raw_path"]) + len(scope["query_string"]) > LONGEST_URL:
            answer = refusal(414, f"the URL is longer than {LONGEST_URL:,} bytes; use POST")
        await answer(scope, receive, send_guarded)


def _names_this_machine(host: str) -> bool:
    try:
        name = urlsplit(f"//{host}").hostname or ""
        return name.rpartition(".")[2] == "localhost" or ipaddress.ip_address(name).is_loopback
    except ValueError:
        return False
