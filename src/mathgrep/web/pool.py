"""Spreads requests over worker processes, since the threads of one process share the GIL.

A request that comes alone is answered in the server's own process, where it is quickest. While
requests overlap, workers are started, up to one for each core, and each request goes to the worker
that has the fewest. The workers map the same index files, so they share that memory.
"""

import asyncio
import logging
import pickle
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import count
from typing import Any, TypeVar, cast

from starlette.exceptions import HTTPException

import mathgrep
from mathgrep.runtime.processes import child_options, command_for
from mathgrep.web import worker
from mathgrep.web.scheduler import MAX_THREADS, Scheduler

Result = TypeVar("Result")

MAX_REQUESTS = 512
_CROWDED_SECONDS = 0.25
"""Workers are started if requests still overlap after so long. One visitor's seldom do."""
_IDLE_SECONDS = 120
_FEWEST_THREADS = 4


class Pool:
    def __init__(self, index: mathgrep.Index, most_workers: int) -> None:
        self._index, self._scheduler = index, Scheduler()
        self._opener = index._opener()
        self._most_workers = most_workers if self._opener and most_workers > 1 else 0
        self._workers: dict[_Worker, asyncio.Task[None]] = {}
        self._requests = 0
        self._growth: asyncio.TimerHandle | None = None

    async def run(self, work: Callable[[mathgrep.Index], Result]) -> Result:
        """The work and its result must be picklable. Cancelling the caller stops the work."""
        if self._requests >= MAX_REQUESTS:
            raise HTTPException(503, "the server is too busy; try again in a moment")
        self._requests += 1
        try:
            if self._requests > 1 and (chosen := self._least_busy()):
                return cast(Result, await chosen.run(work))
            return await self._scheduler.run(partial(work, self._index))
        finally:
            self._requests -= 1

    async def close(self) -> None:
        self._most_workers = 0
        for task in self._workers.values():
            task.cancel()
        await asyncio.gather(*self._workers.values(), return_exceptions=True)

    def _least_busy(self) -> "_Worker | None":
        if not self._growth and len(self._workers) < self._wanted():
            self._growth = asyncio.get_running_loop().call_later(_CROWDED_SECONDS, self._grow)
        ready = (one for one in self._workers if one.is_ready)
        return min(ready, key=lambda one: len(one.jobs), default=None)

    def _wanted(self) -> int:
        return min(self._requests, self._most_workers) if self._requests > 1 else 0

    def _grow(self) -> None:
        self._growth = None
        while len(self._workers) < self._wanted():
            one = _Worker()
            self._workers[one] = asyncio.create_task(self._keep(one))

    async def _keep(self, one: "_Worker") -> None:
        threads = max(MAX_THREADS // max(self._most_workers, 1), _FEWEST_THREADS)
        try:
            await one.live((self._opener, threads))
        except OSError as problem:
            logging.getLogger("mathgrep").warning("cannot start a worker process: %s", problem)
            self._most_workers -= 1
        finally:
            del self._workers[one]


class _Worker:
    def __init__(self) -> None:
        self.is_ready = False
        self.jobs: dict[int, asyncio.Future[Any]] = {}
        self._numbers = count(1)
        self._pipe: asyncio.StreamWriter

    async def run(self, work: worker.Work) -> Any:
        number = next(self._numbers)
        self._pipe.write(worker.framed(number, work))
        outcome = self.jobs[number] = asyncio.get_running_loop().create_future()
        try:
            return await outcome
        finally:
            del self.jobs[number]
            if outcome.cancelled() and self.is_ready:
                self._pipe.write(worker.framed(number, None))

    async def live(self, settings: object) -> None:
        """Start the process, and pass on its answers until it dies or has long been idle."""
        # glibc would give each thread a heap of its own, which doubles a worker's memory.
        options = child_options(MALLOC_ARENA_MAX="1")
        process = await asyncio.create_subprocess_exec(*command_for(worker.main), **options)
        assert process.stdin
        assert process.stdout
        self._pipe = process.stdin
        try:
            self._pipe.write(worker.framed(0, settings))
            with suppress(EOFError):
                while True:
                    self._deliver(*await self._receive(process.stdout))
            if not self.is_ready:
                raise OSError("it ended before it was ready")
        finally:
            self.is_ready = False
            for number in self.jobs:
                self._settle(number, HTTPException(503, "the worker process ended; try again"))
            if not process.stdout.at_eof():
                with suppress(ProcessLookupError):
                    process.kill()
            await process.communicate(b"")

    async def _receive(self, pipe: asyncio.StreamReader) -> tuple[int, Any]:
        while True:
            try:
                async with asyncio.timeout(_IDLE_SECONDS):
                    head = await pipe.readexactly(worker.LENGTH.size)
            except TimeoutError:
                if not self.jobs:
                    raise EOFError from None
            else:
                body = await pipe.readexactly(*worker.LENGTH.unpack(head))
                return cast(tuple[int, Any], pickle.loads(body))

    def _deliver(self, number: int, value: Any) -> None:
        if number == worker.LOG:
            logging.getLogger("mathgrep").log(value[0], "%s", value[1])
        else:
            self.is_ready = True
            self._settle(number, value)

    def _settle(self, number: int, value: object) -> None:
        if (outcome := self.jobs.get(number)) and not outcome.done():
            if isinstance(value, Exception):
                outcome.set_exception(value)
            else:
                outcome.set_result(value)
