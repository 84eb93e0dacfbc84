"""Results that the kernels of this package must give before their machine code is cached."""

from collections.abc import Sequence

import numpy as np

from mathgrep.runtime.compiled import known_answer
from mathgrep.store.embedded.formulas.dictionary import COUNT, spans_in
from mathgrep.store.embedded.formulas.levels import scores_of
from mathgrep.store.embedded.formulas.postings import CAPACITY, TILE
from mathgrep.store.embedded.formulas.reader import FormulaReader
from mathgrep.store.embedded.formulas.scanning import Scan
from mathgrep.store.embedded.formulas.segment import Segment, StoredFormula, content_of
from mathgrep.store.queries import TIER, FormulaQuery, Linear
from mathgrep.store.terms import FormulaTerms
from mathgrep.store.values import Place

_CODES = bytes([1, 2]), bytes([2, 3, 4]), bytes([2]), bytes([5])


def _analyse(codes: Sequence[bytes]) -> FormulaTerms:
    """Treat each byte of a code as one node and one term."""
    terms, sizes = np.array([*b"".join(codes)]), np.array([*map(len, codes)])
    return FormulaTerms(terms, np.cumsum([0, *sizes]), sizes)


def _segment(removed: Sequence[int] = ()) -> Segment:
    place = Place("file", 0, "name", "file", 1)
    formulas = {key: StoredFormula(code, place, []) for key, code in enumerate(_CODES)}
    return Segment("segment", content_of(formulas, _analyse), removed)


@known_answer([0, 2, 1, 0])
def live_frequencies() -> object:
    return spans_in([_segment(removed=[0])], np.array([1, 2, 3, 9]))[0, :, COUNT].tolist()


@known_answer([(1000, 499_500), (334, 166_833), (50, 24_500)])
def postings_of_each_form() -> object:
    """Of 6,000 formulas, the first 1,000 have terms: a bitmap, gaps and a list."""
    place, steps = Place("file", 0, "name", "file", 1), (1, 3, 20)
    codes = [bytes(step for step in steps if key < 1000 and not key % step) for key in range(6000)]
    formulas = {key: StoredFormula(code or b"x", place, []) for key, code in enumerate(codes)}
    reader, found = FormulaReader([Segment("segment", content_of(formulas, _analyse))]), []
    for term in np.array(steps)[:, None]:
        weight = Linear(per_weight=1)
        query = FormulaQuery(term, np.array([1]), (weight, weight), any_of=[term])
        keys = [key for page in reader.matching(query, 1, None) for key in page.keys.tolist()]
        found.append((len(keys), sum(keys)))
    return found


@known_answer(([(1, 0.375), (2, 0.55), (1, 0.333)], [3, 6, 2, 0], 0))
def tiers_and_scores() -> object:
    query = FormulaQuery(
        terms=np.array([1, 2, 3]),
        weights=np.array([1, 2, 4]),
        limits=(Linear(per_weight=1), Linear(1, per_node=1.5)),
        norm=Linear(4, per_node=2),
        tiers=[np.array([2]), np.array([2, 3])],
    )
    segment, (sums, levels) = _segment(), np.zeros((2, CAPACITY), np.uint16)
    Scan(query).score(
        segment, spans_in([segment], query.terms)[0], segment.live, sums, levels[:TILE]
    )
    scores = [(one // TIER, round(one % TIER, 3)) for one in scores_of(levels[:3]).tolist()]
    return scores, sums[:4].tolist(), int(levels[3])
