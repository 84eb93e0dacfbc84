"""Listens, and runs the application until it is interrupted."""

import asyncio
import ipaddress
import logging
import os
import socket
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from threading import Thread

import uvicorn

import mathgrep
from mathgrep.runtime.errors import cause_of
from mathgrep.runtime.interrupts import until_stopped
from mathgrep.runtime.progress import Progress
from mathgrep.runtime.threads import all_cores
from mathgrep.web.activity import Activity
from mathgrep.web.application import application
from mathgrep.web.origins import origin_of
from mathgrep.web.pool import Pool
from mathgrep.web.scheduler import SWITCH_INTERVAL
from mathgrep.web.worker import warm_up

_LARGEST_HEAD = 4_000_000
"""An overlong URL is refused with an explanation if the request's head is within so many bytes."""
_GRACE = 2
"""How many seconds running requests get to finish after an interrupt."""


def run(
    index: mathgrep.Index,
    host: str,
    port: int,
    timeout: float,
    tell: Callable[[str], None],
    origins: Iterable[str] = (),
    keep_up: Callable[[Progress], None] | None = None,
) -> None:
    """`keep_up` indexes files and follows their changes while the server runs."""
    allowed = frozenset(map(origin_of, origins))
    with _listening(host, port) as listener:
        try:
            index.info()  # This fails at once if there is no index, and upgrades an older one.
        except mathgrep.Error:
            if not keep_up:
                raise
            index.add()  # This makes an empty index, or repairs a damaged one.
        pool, activity = Pool(index, all_cores()), Activity(is_starting=bool(keep_up))
        address, port = listener.getsockname()[:2]
        local = ipaddress.ip_address(address).is_loopback
        config = uvicorn.Config(
            application(index, pool, activity, timeout=timeout, local=local, origins=allowed),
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
        sys.setswitchinterval(SWITCH_INTERVAL)
        with _serving(uvicorn.Server(config), listener, pool) as serving:
            tell(f"serving at http://{name}:{port}/ until Ctrl-C")
            warm_up(index)
            if keep_up:
                keep_up(activity.progress)
            while serving.is_alive():  # On Windows, Ctrl-C would not end a `join`.
                time.sleep(1)


@contextmanager
def _serving(server: uvicorn.Server, listener: socket.socket, pool: Pool) -> Iterator[Thread]:
    """Serve from another thread, until a signal ends the work that the main thread does."""

    async def serve() -> None:
        try:
            await server.serve([listener])
        finally:
            await pool.close()

    # uvicorn would log a traceback for each request that its own shutdown cuts off.
    logging.getLogger("uvicorn.error").addFilter(lambda _record: not server.should_exit)
    serving = Thread(target=asyncio.run, args=[serve()], daemon=True)
    serving.start()
    try:
        with until_stopped():
            yield serving
    finally:
        server.should_exit = True
        serving.join()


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
