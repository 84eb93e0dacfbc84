"""Equivalence on the labelled pairs, on seeded near misses and on seeded true rewrites."""

import math
import random
import time
from collections import Counter

from shared import arguments, print_table, read_records

from mathgrep.formula import parse
from mathgrep.matching.equivalence import equivalent, index_terms, query_terms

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
        verdicts[equivalent(a, b)] += 1
        found += not set(query_terms(a)).isdisjoint(index_terms(b))
    return verdicts, found


def main():
    pairs = read_records(arguments(__doc__).parse_args().data / "notation" / "pairs.jsonl")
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
        ["Pairs", "True", "False", "None", "Share a term"],
        [
            ["Near misses", misses[True], misses[False], misses[None], ""],
            ["True rewrites", same[True], same[False], same[None], found],
        ],
    )
    print(f"{time.process_time() - start:.0f} s")


if __name__ == "__main__":
    main()
