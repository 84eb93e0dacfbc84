"""A search gives, hit by hit, the list that scoring everything would give."""

from pathlib import Path
from random import Random

import pytest

import mathgrep
from mathgrep import formula
from mathgrep.formula.parts import preorder
from mathgrep.matching.forest import Forest
from mathgrep.matching.overlap import Measure, nodes_ratios
from mathgrep.matching.patterns import Freedom, fitting
from mathgrep.search import context
from mathgrep.search.query import read_query
from mathgrep.search.signals.shape import ShapeScorer
from mathgrep.search.trees import QueryTree
from mathgrep.search.tuning import TUNING, Effort

LINES = Path(__file__).with_name("textbook.txt").read_text("utf-8").splitlines()
TEXTBOOK = dict(line.split(" | ") for line in LINES)
EVERYDAY = ["x", "2", "x^2", "t^2", "x+1", "1+x", "b+a", "q_k", r"\sin u", "n!", "f(x)", "xd", "2r"]
PATTERNS = ["?a", "?a^2", "?a+?a", r"\frac{?a}{?b}", "?a^2+?b^2", "?a y", r"\sqrt{?a}", "t^{?n}"]
RESPELT = [
    r"\vec F=m\vec a",
    "F_x=ma_x",
    "y'",
    "dy/dx",
    r"\exp(x)",
    "x^{1/2}",
    "ab^{-1}",
    "1/2",
    "d",
]
QUERIES = [*EVERYDAY, *PATTERNS, *RESPELT, *list(TEXTBOOK.values())[::3]]
FREEDOMS = {"identical": Freedom.NONE, "same-form": Freedom.RENAME, "contains": Freedom.SURROUND}
EVERY = 10**6


@pytest.fixture(autouse=True)
def _tiny_batches(monkeypatch):
    """The corpus is small, so the batches have to be too, or nothing would be pruned."""
    monkeypatch.setattr(
        context, "TUNING", TUNING._replace(effort=Effort(2, 0, 2, 200, work_per_thread=2000))
    )


@pytest.fixture(scope="module")
def corpus():
    """An index of the formulas and of all their parts, and each distinct one's id by its code."""
    nodes = (node for latex in TEXTBOOK.values() for node in preorder(formula.parse(latex).tree))
    sources = {formula.to_latex(node.layout): None for node in nodes if node.layout}
    records = [{"id": f"{n:04}", "latex": latex} for n, latex in enumerate(sources)]
    index, ids = mathgrep.Index(":memory:"), {}
    for part in records[:700], records[700:]:  # Two updates make two segments.
        index.add(part)
    for record in records:
        ids.setdefault(formula.parse(record["latex"]).code, record["id"])
    ids.pop(b"", None)
    return index, ids


def listed(index, query, **options):
    return [(hit.id, hit.score) for hit in index.search(query, **options)]


def best_first(ids, scores):
    return sorted(zip(ids.values(), scores.tolist(), strict=True), key=lambda hit: -hit[1])


def scoring_everything(index, ids, query):
    snapshot, (asked,) = index._store.snapshot(), read_query(f"${query}$").formulas
    return ShapeScorer(snapshot, QueryTree(snapshot, asked), TUNING).score_codes(list(ids))


@pytest.mark.parametrize("query", QUERIES)
def test_formulas_come_as_if_every_one_were_scored(corpus, query):
    index, ids = corpus
    expected = [hit for hit in best_first(ids, scoring_everything(index, ids, query)) if hit[1]]
    assert expected
    for offset, k in (0, 1), (0, 10), (7, 20), (0, EVERY):
        assert listed(index, f"${query}$", k=k, offset=offset) == expected[offset : offset + k]
    for least in 0.4, 0.75, 0.9:
        above = [hit for hit in expected if hit[1] >= least]
        assert listed(index, f"${query}$", k=EVERY, min=least) == above


@pytest.mark.parametrize("match", FREEDOMS)
def test_a_filter_keeps_the_scores_and_tells_its_total(corpus, match):
    index, ids = corpus
    forest = Forest.decode(list(ids))
    for query in QUERIES:
        pattern = Forest.decode([read_query(f"${query}$").formulas[0].code])
        passes = dict(zip(ids.values(), fitting(pattern, forest, FREEDOMS[match]), strict=True))
        everything = best_first(ids, scoring_everything(index, ids, query))
        expected = [hit for hit in everything if passes[hit[0]]]
        assert listed(index, f"${query}$", k=EVERY, match=match) == expected, query
        assert index.search(f"${query}$", k=1, match=match).total == len(expected)
        high = sum(score >= 0.93 for _, score in expected)
        assert index.search(f"${query}$", k=1, match=match, min=0.93).total == high
    assert index.search("x^2").total is None


@pytest.mark.parametrize("rank", ["overlap", "structural", "subexpression"])
def test_the_papers_measures_come_as_if_every_formula_were_scored(corpus, rank):
    index, ids = corpus
    forest = Forest.decode(list(ids))
    for query in QUERIES:
        tree = Forest.decode([read_query(f"${query}$").formulas[0].code])
        ratios = nodes_ratios(tree, forest, Measure[rank.upper()])
        expected = [hit for hit in best_first(ids, ratios) if hit[1]]
        assert listed(index, f"${query}$", k=150, rank=rank) == expected[:150], query


def test_several_formulas_come_by_their_mean_score(corpus):
    index, ids = corpus
    random = Random(1)
    for pair in (random.sample(QUERIES, 2) for _ in range(20)):
        mean = sum(scoring_everything(index, ids, query) / 2 for query in pair)
        assert listed(index, "${}$ ${}$".format(*pair), k=30) == best_first(ids, mean)[:30]


@pytest.mark.parametrize("rank", ["overlap", "structural"])
@pytest.mark.parametrize("by", ["passage", "document"])
@pytest.mark.parametrize("match", ["contains", "same-form"])
def test_a_filter_leaves_a_unit_the_score_of_its_best_formula(library, match, by, rank):
    for query in "x^2", "E=kt^2":
        everything = dict(listed(library, query, k=EVERY, by=by, rank=rank))
        filtered = listed(library, query, k=EVERY, by=by, rank=rank, match=match)
        assert filtered == [(hit, everything.get(hit, 0)) for hit, _ in filtered]
        assert filtered or (query, match) != ("x^2", "contains")


def test_a_unit_is_scored_by_its_best_formula_and_shown_by_its_best_that_passes():
    index = mathgrep.Index(":memory:")
    index.add({"id": "d", "text": "Take $z^3$, $x^2+1$ and $y^2$."})
    (best,), (passing,) = (
        index.search("x^2", by="document", match=m) for m in ("similar", "same-form")
    )
    assert (best.source, passing.source, passing.score) == ("x^2+1", "y^2", best.score)


@pytest.mark.parametrize(
    ("query", "other", "least"),
    [
        ("x^2+y^3", "y^3+x^2", 0.85),
        ("a_0+b_1", "b_1+a_0", 0.85),
        ("a+b+c", "c+b+a", 0.85),
        ("a=c", "a=b=c", 0.85),
        ("x^2=f(x)", "f(x):=x^2", 0.85),
        ("F=ma", r"\vec F_{\text{net}}=m\vec a", 0.85),
        ("F_x=ma_x", "F=ma", 0.85),
        ("y'=ky", r"\frac{dy}{dx}=ky", 0.85),
        ("dy/dx=ky", "y'=ky", 0.85),
        (r"\ddot x=-kx", "x''=-kx", 0.85),
        ("d_{ij}=d_{ik}+d_{kj}", "d[i][j]=d[i][k]+d[k][j]", 0.85),
        ("E=-dP/dt", r"V=-\frac{dP_m}{dt}", 0.75),
        ("a^2+b^3", "y^3+x^2", 0.75),
        ("x+xy", "y+yx", 0.75),
    ],
)
def test_another_order_notation_or_other_names_get_their_band(query, other, least):
    index = mathgrep.Index(":memory:")
    index.add({"id": "other", "latex": other})
    assert least <= index.search(f"${query}$")[0].score < least + 0.1


@pytest.mark.parametrize(
    ("query", "other"),
    [("x_i^2", "x^2"), ("x_iy_i", "ab"), ("u_t=ku_{xx}", "u_x=ku_{tt}+u_y"), ("v=x", "v=dx/dt")],
)
def test_subscripts_and_derivatives_that_matter_keep_formulas_apart(query, other):
    index = mathgrep.Index(":memory:")
    index.add({"id": "other", "latex": other})
    assert not index.search(f"${query}$", min=0.75)


def test_a_formula_that_contains_the_query_as_written_keeps_its_band():
    index = mathgrep.Index(":memory:")
    index.add({"id": latex, "latex": latex} for latex in ("x^{1/2}", r"\sqrt x"))
    assert [hit.id for hit in index.search("$1/2$", min=0.9)] == ["x^{1/2}"]
    assert [hit.id for hit in index.search("$x^{1/2}$", match="identical")] == ["x^{1/2}"]


def test_the_renamed_quadratic_comes_before_the_cubic(corpus):
    index, _ = corpus
    sources = [hit.source for hit in index.search("ax^2+bx+c=0", min=0.75)]
    assert [formula.parse(one).code for one in sources] == [
        formula.parse(one).code for one in ("ax^2+bx+c=0", "Ax^2+Bx+C=0")
    ]


@pytest.fixture(scope="module")
def library():
    """Documents of several passages each, beside records that are a formula alone."""
    random, index = Random(2), mathgrep.Index(":memory:")
    passages = [f"The {name} is ${latex}$." for name, latex in TEXTBOOK.items()]
    texts = ("\n\n".join(random.sample(passages, random.randint(1, 12))) for _ in range(60))
    bare = [{"id": f"bare{n}", "latex": one} for n, one in enumerate([*TEXTBOOK.values()][::4])]
    index.add([{"id": f"text{n}", "text": text} for n, text in enumerate(texts)], bare, mcat=True)
    return index


TEXT_QUERIES = [
    "equation $x^2$",
    '"quadratic equation" law $b^2$',
    "$x^2$ $r^2$",
    "$n!$",
    "xy",
    "x",
    "$t^2$",
]


@pytest.mark.parametrize("rank", ["default", "mcat-all-text", "mcat-dep-rerank"])
@pytest.mark.parametrize("by", ["formula", "passage", "document"])
@pytest.mark.parametrize("query", [*TEXT_QUERIES, "law of the mean", '"of a" sum'])
def test_a_hit_has_one_score_whatever_the_options(library, monkeypatch, query, by, rank):
    def scores(**options):
        hits = library.search(query, by=by, rank=rank, **options)
        # By formula, the id is that of the occurrence that is shown.
        return [(hit.formula.code if by == "formula" else hit.id, hit.score) for hit in hits]

    tuning = context.TUNING._replace(mcat=TUNING.mcat._replace(reranked=30))
    with monkeypatch.context() as patch:  # One batch then holds everything.
        patch.setattr(context, "TUNING", tuning._replace(effort=Effort(EVERY, 1, 1, EVERY)))
        everything = scores(k=EVERY)
    monkeypatch.setattr(context, "TUNING", tuning)
    assert [score for _, score in everything] == sorted(dict(everything).values(), reverse=True)
    for offset, k in (0, 1), (0, 10), (10, 10), (0, EVERY):
        assert scores(k=k, offset=offset) == everything[offset : offset + k]
    for match in ("contains", "same-form", "equivalent") if query in TEXT_QUERIES else ():
        filtered = scores(k=EVERY, match=match)
        assert filtered == [(hit, dict(everything).get(hit, 0)) for hit, _ in filtered]
        assert library.search(query, by=by, rank=rank, match=match).total == len(dict(filtered))
        assert scores(k=3, match=match) == filtered[:3]


@pytest.mark.parametrize("by", ["formula", "passage", "document"])
def test_under_a_filter_a_hit_shows_a_formula_that_passes(library, by):
    hits = library.search("series $r^2$", match="contains", by=by, k=EVERY)
    assert {formula.parse(hit.matched).code for hit in hits} == {formula.parse("r^2").code}


def test_an_index_ranks_as_if_what_was_removed_had_never_been_there():
    kept = [{"id": f"v{n}", "text": f"The variance {'is ' * n}$s^{n}$."} for n in range(6)]
    kept.append({"id": "k", "text": "The kurtosis is $m_4$."})
    gone = [{"id": f"g{n}", "text": f"The kurtosis is $m_4+{n}$."} for n in range(30)]
    gone.append({"id": "fr", "text": "Nous avons vu que la variance de la loi est dans $s^2$."})
    fresh, updated = mathgrep.Index(":memory:"), mathgrep.Index(":memory:")
    fresh.add(kept)
    updated.add(kept, gone)
    updated.remove(record["id"] for record in gone)
    assert updated.search("variance kurtosis")[0].document == "k"
    for query in "variance kurtosis", "la variance $m_4$", "m_4+s^2":
        for by in "formula", "passage", "document":
            assert listed(updated, query, by=by) == listed(fresh, query, by=by)


KINDS = {"": "text", "**Theorem.** ": "theorem", "**Definition.** ": "definition"}


@pytest.fixture(scope="module")
def books(tmp_path_factory):
    """Files whose passages are of several kinds."""
    random, folder = Random(3), tmp_path_factory.mktemp("books")
    passages = [f"The {name} is ${latex}$." for name, latex in TEXTBOOK.items()]
    for n in range(24):
        some = (random.choice([*KINDS]) + one for one in random.sample(passages, 12))
        (folder / f"{n}.md").write_text("\n\n# Next\n\n".join(some), "utf-8")
    index = mathgrep.Index(":memory:")
    index.add(folder, mcat=True)
    return index, folder


@pytest.mark.parametrize("match", ["similar", "contains", "equivalent"])
@pytest.mark.parametrize(
    ("query", "rank"),
    [
        ("x^2", "default"),
        ("x^2", "overlap"),
        ("$x^2$ $r^2$", "default"),
        ("equation $x^2$", "default"),
        ("equation $x^2$", "mcat-all-text"),
    ],
)
def test_kinds_and_paths_keep_the_ranks_of_what_passes(books, query, rank, match):
    index, folder = books
    files, kinds = [folder / f"{n}.md" for n in range(0, 24, 2)], ["theorem", "definition"]

    def passes(hit):
        return hit.kind in kinds and Path(hit.path).resolve() in files

    def search(by, k=EVERY, **filters):
        return index.search(query, by=by, k=k, rank=rank, match=match, **filters)

    for by in "formula", "occurrence", "passage", "document":
        hits = search(by, kind=kinds, in_=files)
        assert all(map(passes, hits))
        assert hits.total == (None if match == "similar" else len(hits))
        assert [one.id for one in search(by, 3, kind=kinds, in_=files)] == [
            one.id for one in hits[:3]
        ]
        # With words, a formula scores as its best occurrence does, which may not pass.
        if by == "passage" or (by == "occurrence" and not hits.query.words):
            expected = {hit.id: hit.score for hit in search(by) if passes(hit)}
            assert {hit.id: hit.score for hit in hits} == expected
            assert expected or match == "equivalent"


def test_a_long_query_gets_the_ranks_of_scoring_everything(corpus):
    index, ids = corpus
    query = "+".join(f"({latex})" for latex in [*TEXTBOOK.values()][:6])
    expected = best_first(ids, scoring_everything(index, ids, query))
    assert listed(index, f"${query}$", k=50) == expected[:50]


def test_a_query_with_more_terms_than_units_of_weight_finds_itself():
    latex, index = "+".join(f"x^{{{n}}}" for n in range(6000)), mathgrep.Index(":memory:")
    index.add([{"id": "long", "latex": latex}, {"id": "short", "latex": "x^1+x^2"}])
    (first, score), (second, _) = listed(index, f"${latex}$")
    assert (first, score, second) == ("long", 1, "short")
