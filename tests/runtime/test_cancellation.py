import threading

import pytest

import mathgrep
from mathgrep.runtime import threads
from mathgrep.runtime.cancellation import Cancellation, Cancelled, checkpoint
from mathgrep.search import context
from mathgrep.search.tuning import TUNING, Effort


class AtCheckpoint(Cancellation):
    """Cancels the work when it has passed so many checkpoints."""

    def __init__(self, count):
        super().__init__()
        self.left = count

    def check(self):
        self.left -= 1
        if self.left < 0:
            self.cancel()
        super().check()


WORK = {
    "formula": lambda index: index.search("x^2+1").as_json(),
    "words": lambda index: index.search("square").as_json(),
    "equivalent": lambda index: index.search("1+x x", match="equivalent").as_json(),
    "compare": lambda _: mathgrep.compare("(x+1)^2", "x^2+2x+1").as_json(),
    "group": lambda _: [
        one.as_json() for one in mathgrep.group({"id": n, "latex": f"x^2={n}+y"} for n in "123")
    ],
}


@pytest.mark.parametrize("work", WORK.values(), ids=WORK)
def test_work_that_is_stopped_anywhere_gives_no_result_and_spoils_nothing(index, work):
    index.add({"id": str(n), "text": f"A square, $x^2+{n}$."} for n in range(3))
    whole, counter = work(index), AtCheckpoint(10**6)
    assert counter.run(lambda: work(index)) == whole
    passed = 10**6 - counter.left
    assert passed > 3
    for count in range(0, passed, 1 + passed // 40):
        with pytest.raises(Cancelled):
            AtCheckpoint(count).run(lambda: work(index))
    assert work(index) == whole


def test_the_building_of_hits_stops(index):
    index.add({"id": "a", "text": "A square."})
    with pytest.raises(Cancelled):
        AtCheckpoint(0).run(index.search("square").as_json)


def test_the_other_threads_of_the_work_stop_too(monkeypatch):
    monkeypatch.setattr(threads, "cores", lambda: 2)
    cancellation, has_cancelled = Cancellation(), threading.Event()

    def work(part):
        if part == ["own"]:
            cancellation.cancel()
            has_cancelled.set()
        else:
            has_cancelled.wait(20)
            checkpoint()

    with pytest.raises(Cancelled):
        cancellation.run(lambda: threads.in_parts(work, ["own", "other"], 2))


def test_a_batch_of_much_work_is_scored_in_steps_with_the_same_result(index, monkeypatch):
    index.add({"id": str(n), "latex": f"x^{n % 7}+{n}y"} for n in range(40))

    def search():
        counter = AtCheckpoint(10**6)
        hits = counter.run(lambda: index.search("x^2+3y", k=40))
        return [(hit.id, hit.score) for hit in hits], 10**6 - counter.left

    whole, checkpoints = search()
    monkeypatch.setattr(context, "TUNING", TUNING._replace(effort=Effort(work_per_call=500)))
    in_steps, more_checkpoints = search()
    assert in_steps == whole
    assert more_checkpoints > checkpoints
