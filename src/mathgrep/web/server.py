"""Listens, and runs the application until it is interrupted."""

import ipaddress
import logging
import os
import socket
import sys
from collections.abc import Callable
from contextlib import suppress

import uvicorn

import mathgrep
from mathgrep.runtime.errors import cause_of
from mathgrep.web.application import application

_SWITCH_INTERVAL = 0.0002
"""A search releases the GIL about a hundred times. While a slow search runs, it waits this many
seconds to get the GIL back each time. Python's default of 5 ms would add up to half a second."""
_LARGEST_HEAD = 4_000_000
"""An overlong URL is refused with an explanation if the request's head is within so many bytes."""
_GRACE = 2
"""How many seconds running requests get to finish after an interrupt."""


def run(
    index: mathgrep.Index, host: str, port: int, timeout: float, tell: Callable[[str], None]
) -> None:
    with _listening(host, port) as listener:
        # This fails at once if there is no index, and loads or upgrades it before anyone visits.
        index.search("$x^2$").as_json()
        address, port = listener.getsockname()[:2]
        local = ipaddress.ip_address(address).is_loopback
        config = uvicorn.Config(
            application(index, timeout=timeout, local=local),
            log_level="error",
            access_log=False,
            lifespan="off",
            http="h11",  # The faster parser would take headers of any length.
            h11_max_incomplete_event_size=_LARGEST_HEAD,
            ws="none",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=_GRACE,
        )
        if not local:
            tell("anyone who can reach this address can read all that is indexed")
        name = f"[{address}]" if listener.family == socket.AF_INET6 else address
        tell(f"serving at http://{name}:{port}/ until Ctrl-C")
        sys.setswitchinterval(_SWITCH_INTERVAL)
        server = uvicorn.Server(config)
        # uvicorn would log a traceback for each request that its own shutdown cuts off.
        logging.getLogger("uvicorn.error").addFilter(lambda _record: not server.should_exit)
        with suppress(KeyboardInterrupt):
            server.run([listener])


def _listening(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, TypeError) as problem:
        number = getattr(problem, "errno", None) or 0
        cause = os.strerror(number) if number > 0 else cause_of(problem)
        raise mathgrep.Error(
            f"cannot listen on {host} port {port}: {cause}; choose another with --port or --host"
        ) from None
    # Connections inherit this. Without it, a body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
