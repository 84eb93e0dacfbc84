"""Tells whether a page of another origin sent a request, and what an allowed one may read."""

import re
from urllib.parse import urlsplit

from starlette.requests import HTTPConnection

from mathgrep.runtime.errors import Error

_SHARED = re.compile(r"/api/.*|/openapi\.json|/widget\.js|/widget/hits|/static/[^/]*\.ttf")
_DEFAULT_PORTS = {"http": 80, "https": 443}
_HOST = re.compile(r"[a-z0-9_.-]+|[0-9a-f:.]+")
_OWN_ORIGIN_COOKIE = "mathgrep-origin"
"""The page sets this to its own origin where the browser sends no `Sec-Fetch-Site`."""


def origin_of(url: str) -> str:
    """The `Origin` header that a browser sends from the page at this URL."""
    try:
        parts = urlsplit(url.strip())
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
        if parts.scheme in _DEFAULT_PORTS and _HOST.fullmatch(host):
            origin = f"{parts.scheme}://[{host}]" if ":" in host else f"{parts.scheme}://{host}"
            return origin if port in (None, _DEFAULT_PORTS[parts.scheme]) else f"{origin}:{port}"
    except ValueError:
        pass
    raise Error("--allow-origin takes the URL of one site, such as https://docs.example.org")


def is_shared(path: str) -> bool:
    """The API and the widget are shared with allowed origins. Pages and their pictures are not."""
    return bool(_SHARED.fullmatch(path))


def is_foreign(request: HTTPConnection) -> bool:
    """A proxy may have changed `Host`, so what the browser itself says comes first."""
    headers = request.headers
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    # Browsers send that header only over HTTPS and to localhost, but `Origin` with every POST.
    origin = headers.get("origin")
    if origin is None or origin == request.cookies.get(_OWN_ORIGIN_COOKIE):
        return False
    hosts = [headers.get("host", ""), *headers.get("x-forwarded-host", "").split(",")]
    try:
        return urlsplit(origin).netloc.lower() not in {one.strip().lower() for one in hosts if one}
    except ValueError:
        return True
