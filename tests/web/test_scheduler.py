import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from starlette.exceptions import HTTPException

from mathgrep.web import pool, scheduler


def run(scenario):
    """In a thread, since a browser may have this one's event loop."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(
            asyncio.run, asyncio.wait_for(scenario(scheduler.Scheduler()), 20)
        ).result()


def test_slow_work_does_not_hold_up_the_rest():
    release = threading.Event()

    async def scenario(queue):
        slow = [asyncio.create_task(queue.run(release.wait)) for _ in range(3)]
        await asyncio.sleep(0)
        quick = await queue.run(lambda: "quick")
        finished = [task.done() for task in slow]
        release.set()
        return quick, finished, await asyncio.gather(*slow), await queue.run(lambda: "again")

    assert run(scenario) == ("quick", [False] * 3, [True] * 3, "again")


def test_a_failure_reaches_its_own_request():
    async def scenario(queue):
        with pytest.raises(ZeroDivisionError):
            await queue.run(lambda: 1 / 0)
        return await queue.run(lambda: 1)

    assert run(scenario) == 1


def test_too_long_a_queue_is_refused(monkeypatch, index):
    monkeypatch.setattr(pool, "MAX_REQUESTS", 2)
    release = threading.Event()

    async def scenario(_queue):
        requests = pool.Pool(index, 1)
        asyncio.get_running_loop().call_later(0.01, release.set)
        waiting = (requests.run(lambda _index: release.wait()) for _ in range(20))
        return await asyncio.gather(*waiting, return_exceptions=True)

    first, *_, last = run(scenario)
    assert first is True
    assert isinstance(last, HTTPException)
    assert last.status_code == 503
