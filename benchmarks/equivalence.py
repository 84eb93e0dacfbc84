"""Equivalence on the labelled pairs, on seeded near misses and on seeded true rewrites.

With `--collection`, measures how much of what `compare` confirms the search finds there.
"""

import math
import random
import time
from collections import Counter

from shared import arguments, indexed, median_and_95th, print_table, read_records, scratch, unpack

import mathgrep
from mathgrep.formula import parse, to_latex
from mathgrep.matching.equivalence import equivalent, index_terms, lookups, matches
from mathgrep.matching.equivalence.fingerprints import POINTS, value_at
from mathgrep.matching.equivalence.reading import Reader
from mathgrep.matching.equivalence.statements import read_side

NEAR_MISSES, REWRITES = 10_000, 2_000
OPERATIONS = {
    "({}+{})": lambda a, b: a + b,
    "({}-{})": lambda a, b: a - b,
    r"({}\cdot {})": lambda a, b: a * b,
    r"\frac{{{}}}{{{}}}": lambda a, b: a / b,
}
FUNCTIONS = {
    "(-{})": lambda a: -a,
    "({})^2": lambda a: a * a,
    "({})^3": lambda a: a**3,
    r"\sqrt{{{}}}": math.sqrt,
    r"\left|{}\right|": abs,
    r"(\sin({}))": math.sin,
    r"(\cos({}))": math.cos,
    r"(\ln({}))": math.log,
    "e^{{{}}}": math.exp,
}
IDENTITIES = [
    ("(P+Q)^2", r"P^2+2\cdot P\cdot Q+Q^2"),
    (r"P\cdot(Q+R)", r"P\cdot Q+R\cdot P"),
    ("P+Q-R", "Q-R+P"),
    (r"\frac{P}{Q}+R", r"\frac{P+Q\cdot R}{Q}"),
    (r"\sin(P+Q)", r"\sin(P)\cos(Q)+\cos(P)\sin(Q)"),
    ("e^{P+Q}", "e^{P}e^{Q}"),
    (r"\frac{d}{dx}(x^3+\sin(2x))+P", r"P+3x^2+2\cos(2x)"),
    ("x+P=Q", r"2x-2\cdot Q=-2\cdot P"),
]


def expression(rng, depth):
    if not depth or rng.random() < 0.15:
        return rng.choice(["x", "y", "x", rng.randint(1, 12)])
    if rng.random() < 0.35:
        return rng.choice(list(FUNCTIONS)), expression(rng, depth - 1)
    return rng.choice(list(OPERATIONS)), expression(rng, depth - 1), expression(rng, depth - 1)


def latex(node):
    return node[0].format(*map(latex, node[1:])) if isinstance(node, tuple) else str(node)


def value(node, point):
    if isinstance(node, tuple):
        return (OPERATIONS | FUNCTIONS)[node[0]](*[value(part, point) for part in node[1:]])
    return point.get(node, node)


def changed(rng, node):
    """With one sign, constant or operator changed."""
    if not isinstance(node, tuple):
        return node + 1 if isinstance(node, int) else ("(-{})", node)
    at = rng.randrange(len(node))
    table = OPERATIONS if node[0] in OPERATIONS else FUNCTIONS
    return *node[:at], changed(rng, node[at]) if at else rng.choice(list(table)), *node[at + 1 :]


def differ(rng, a, b):
    """Whether plain floats, on the generator's own trees, show a clear difference."""
    for _ in range(8):
        point = {name: rng.uniform(-4, 4) for name in "xy"}
        try:
            values = value(a, point), value(b, point)
        except (ArithmeticError, ValueError):
            continue
        if max(map(abs, values)) < 1e9 and not math.isclose(*values, rel_tol=1e-4, abs_tol=1e-4):
            return True
    return False


def near_misses(rng):
    verdicts = Counter()
    while verdicts.total() < NEAR_MISSES:
        a = expression(rng, 3)
        if differ(rng, a, b := changed(rng, a)):
            verdicts[equivalent(parse(latex(a)).tree, parse(latex(b)).tree)] += 1
    return verdicts


def rewrites(rng):
    verdicts, found = Counter(), 0
    for _ in range(REWRITES):
        filling = {ord(name): f"({latex(expression(rng, 2))})" for name in "PQR"}
        a, b = (parse(side.translate(filling)).tree for side in rng.choice(IDENTITIES))
        verdicts[verdict := equivalent(a, b)] += 1
        terms = set(index_terms(b))
        found += bool(verdict) and any(terms.issuperset(one.terms) for one in lookups(a))
    return verdicts, found


def queries_for(tree):
    """Yields kinds of query, each with a query that may be equivalent to the tree."""
    whole = to_latex(tree.layout)
    if tree.label == "=" and len(tree.children) == 2:
        left, right = (to_latex(side.layout) for side in tree.children)
        yield "Sides swapped", f"{right}={left}"
        yield "One side rewritten", rf"{left}=\frac{{2\cdot({right})}}{{2}}"
        yield "Solved another way", f"2^{{{left}}}=2^{{{right}}}"
    elif expression := read_side(tree, Reader()):
        if value_at(expression, POINTS[0][0]) is None:
            yield "Formula undefined at the first point", rf"\frac{{2\cdot({whole})}}{{2}}"
        yield "Query undefined at the first point", rf"{whole}+\sqrt{{x-9}}^2-x+9"


def recall(index, trees, count):
    """Searches for rewritten formulas of a collection, if `compare` confirms the rewriting."""
    asked, found, times = Counter(), Counter(), {}
    for tree in trees:
        for kind, query in queries_for(tree):
            if asked[kind] < count and equivalent(parse(query).tree, tree):
                start = time.process_time()
                hits = index.search(f"${query}$", match="equivalent", k=1000)
                times.setdefault(kind, []).append(1000 * (time.process_time() - start))
                asked[kind] += 1
                found[kind] += tree in trees_of(hits)
    return [
        [kind, asked[kind], found[kind], *map(round, median_and_95th(times[kind]))]
        for kind in sorted(asked)
    ]


def trees_of(hits):
    return {mathgrep.formula.read(hit.source).tree for hit in hits}


def recall_of_pairs(index, trees, count):
    """Compares some formulas with many others, and searches for the pairs that are confirmed."""
    valued = [tree for tree in trees if index_terms(tree)]
    asked = found = 0
    for query in valued[:count]:
        others = {tree for tree in valued[: 20 * count] if tree != query and matches(query, tree)}
        if others:
            hits = index.search(f"${to_latex(query.layout)}$", match="equivalent", k=1000)
            asked, found = asked + len(others), found + len(others & trees_of(hits))
    return ["Pairs within the collection", asked, found, "", ""]


def on_collection(options):
    with scratch() as folder:
        files = unpack(options.data, options.collection, folder)
        with indexed([files], options.index) as index:
            sources = dict.fromkeys(
                one.source for one in mathgrep.extract(files, warn=lambda _: None)
            )
            trees = list(dict.fromkeys(mathgrep.formula.read(one).tree for one in sources))
            random.Random(0).shuffle(trees)
            rows = recall(index, trees, options.count)
            rows.append(recall_of_pairs(index, trees, options.count))
    print_table(["Queries", "Confirmed", "Found", "Median ms", "95th percentile"], rows)


def main():
    parser = arguments(__doc__, index=True)
    parser.add_argument("--collection", help="such as openstax-algebra")
    parser.add_argument("--count", type=int, default=100, help="the queries of each kind")
    options = parser.parse_args()
    if options.collection:
        on_collection(options)
        return
    pairs = read_records(options.data / "notation" / "pairs.jsonl")
    right = [
        equivalent(parse(pair["a"]).tree, parse(pair["b"]).tree) is pair["equivalent"]
        for pair in pairs
        if "equivalent" in pair
    ]
    print(f"Labelled pairs: {sum(right)} of {len(right)}\n")
    start = time.process_time()
    misses = near_misses(random.Random(0))
    same, found = rewrites(random.Random(1))
    print_table(
        ["Pairs", "True", "False", "None", "True and found"],
        [
            ["Near misses", misses[True], misses[False], misses[None], ""],
            ["True rewrites", same[True], same[False], same[None], found],
        ],
    )
    print(f"{time.process_time() - start:.0f} s")


if __name__ == "__main__":
    main()
