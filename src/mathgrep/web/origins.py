"""Tells whether a page of another origin made a browser send a request."""

from urllib.parse import urlsplit

from starlette.requests import HTTPConnection

_OWN_ORIGIN_COOKIE = "mathgrep-origin"
"""The page sets this to its own origin where the browser sends no `Sec-Fetch-Site`."""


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
