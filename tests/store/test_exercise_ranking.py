"""Both stores rank exercises alike."""

import pytest

RECORDS = [
    {"id": f"{n}{task[0]}", "text": f"**Exercise.** {task} ${latex}$."}
    for n, latex in enumerate(["x^2-5x+6=0", "t^2+7t+2=0", "2x+3=7", "x^2-9", r"\sqrt{x+1}=3"])
    for task in ("Solve by factoring", "Graph")
]


@pytest.mark.parametrize("by", ["formula", "passage"])
def test_the_hits_and_their_scores_agree(index, remote, by):
    for one in index, remote:
        one.add([*RECORDS, {"id": "bare", "latex": "y^2-y-2=0"}])
    for query in "x^2-3x+2=0", "Solve by factoring $x^2-3x+2=0$", "Graph $x^2-4$":
        here, there = (one.search(query, rank="exercise", by=by, k=20) for one in (index, remote))
        assert len(here) > 4
        assert [hit.id for hit in here] == [hit.id for hit in there]
        assert [hit.score for hit in here] == pytest.approx([hit.score for hit in there])
