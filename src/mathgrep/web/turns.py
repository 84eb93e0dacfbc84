"""Runs the requests' work in threads, so that a slow one does not hold up the others.

Threads that run side by side only take the interpreter from each other, and all finish later. So
work is done in turns, and only what outstays its turn goes on beside the next.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from starlette.exceptions import HTTPException

Result = TypeVar("Result")

TURN = 0.05
"""Seconds."""
MOST_RUNNING = 32
MOST_WAITING = 512


class Turns:
    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(MOST_RUNNING, "mathgrep")
        self._turn = asyncio.Lock()
        self._admitted = 0

    async def take(self, work: Callable[[], Result]) -> Result:
        if self._admitted >= MOST_RUNNING + MOST_WAITING:
            raise HTTPException(503, "the server is too busy; try again in a moment")
        self._admitted += 1
        try:
            async with self._turn:
                result = asyncio.get_running_loop().run_in_executor(self._threads, work)
                await asyncio.wait([result], timeout=TURN)
            return await result
        finally:
            self._admitted -= 1
