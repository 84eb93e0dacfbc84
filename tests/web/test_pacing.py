import pytest

from mathgrep.runtime.cancellation import checkpoint
from mathgrep.web import pacing


@pytest.mark.parametrize(("running", "expected"), [(2, []), (8, [0.18, 0.18])])
def test_slow_requests_pause_so_that_together_they_fill_the_cores(monkeypatch, running, expected):
    clock, pauses = [0.0], []
    monkeypatch.setattr(pacing, "cores", lambda: 2)
    monkeypatch.setattr(pacing.time, "thread_time", lambda: clock[0])
    paced = pacing.Paced(lambda: running)
    monkeypatch.setattr(paced, "pause", pauses.append)

    def work():
        for _ in range(5):
            clock[0] += 0.03
            checkpoint()

    paced.run(work)
    assert pauses == pytest.approx(expected)
