"""A segment's postings, in each of their forms, beside a plain table of who has which term."""

import numpy as np
import pytest

from mathgrep.store.embedded.formulas import postings
from mathgrep.store.embedded.formulas.reader import FormulaReader
from mathgrep.store.embedded.formulas.segment import Segment, StoredFormula, content_of
from mathgrep.store.queries import TIER, FormulaQuery, Linear
from mathgrep.store.terms import FormulaTerms
from mathgrep.store.values import Place

FORMULAS = 9000
SHARES = [0, *np.geomspace(1e-4, 1, 59)]
RANDOM = np.random.default_rng(1)
# Several terms share a bucket, and some lie at the ends of the range.
TERMS = RANDOM.choice([0, 1, 777, 65535], 60) << 16 | RANDOM.permutation(60) * 1110
HAS = RANDOM.random((FORMULAS, len(TERMS))) < SHARES
HAS[:, 1] = np.arange(FORMULAS) > FORMULAS - 300  # A gap of many leaps.
HAS[:, 2] = np.isin(np.arange(FORMULAS), [*range(300), 299 + postings.LEAP])
REMOVED = RANDOM.choice(FORMULAS, 500, replace=False).tolist()


def analyse(codes):
    rows = HAS[list(map(int, codes))]
    starts = np.cumsum([0, *rows.sum(axis=1)])
    return FormulaTerms(TERMS[rows.nonzero()[1]], starts, np.ones(len(codes), np.int64))


def content(keys):
    place = Place("file", 0, "name", "file", 1)
    return content_of({key: StoredFormula(b"%d" % key, place, []) for key in keys}, analyse)


@pytest.fixture(scope="module")
def whole():
    return content(range(FORMULAS))


def found(reader, query):
    return {
        key: (weight, score // TIER)
        for page in reader.matching(query, 10, None)
        for key, weight, score in zip(page.keys, page.weights, page.scores, strict=True)
    }


@pytest.mark.parametrize("removed", [[], REMOVED])
def test_frequencies_weights_and_tiers_are_exact(whole, removed):
    segment, random = Segment("one", whole, removed), np.random.default_rng(2)
    assert all(map(len, segment.postings))
    reader, has = FormulaReader([segment]), HAS & segment.live[:, None]
    assert reader.frequencies(TERMS)[0].tolist() == has.sum(axis=0).tolist()
    assert not reader.frequencies(TERMS ^ 2 << 16)[0].any()
    for count in range(1, 60, 5):
        asked, weights = random.permutation(60)[:count], random.integers(1, 1000, count)
        tiers = [random.integers(least, 60, 2) for least in (40, 30, 20, 0)]
        limit = Linear(per_weight=1 / weights.sum())
        query = FormulaQuery(TERMS[asked], weights, (limit, limit), tiers=TERMS[tiers])
        sums = has[:, asked] @ weights
        highest = (has[:, tiers].all(axis=2) * [1, 2, 3, 4]).max(axis=1)
        assert found(reader, query) == {n: (sums[n], highest[n]) for n in np.flatnonzero(sums)}
        either = np.flatnonzero(has[:, tiers[2:]].all(axis=2).any(axis=1))
        assert set(found(reader, FormulaQuery(any_of=TERMS[tiers[2:]]))) == set(either)


def test_a_purged_segment_is_the_one_that_its_formulas_would_make(whole):
    kept = set(range(FORMULAS)) - set(REMOVED)
    assert Segment("one", whole, REMOVED).purged_content() == content(kept)


@pytest.mark.parametrize("part", postings.Postings._fields)
def test_damaged_postings_are_not_read_past_their_ends(whole, part):
    query = FormulaQuery(TERMS, np.ones_like(TERMS), tiers=[TERMS[-2:], TERMS[30:32]])
    for seed in range(10):
        segment, random = Segment("one", bytearray(whole), REMOVED), np.random.default_rng(seed)
        damaged = getattr(segment.postings, part).view(np.uint8)
        places = random.integers(len(damaged), size=1 + len(damaged) // 10)
        damaged[places] = random.integers(256, size=len(places))
        assert all(0 <= key < FORMULAS for key in found(FormulaReader([segment]), query))
