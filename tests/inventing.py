"""Seeded random formulas."""

_LEAVES = "a", "b", "n", "x", "y", "1", "2", "3", r"\pi", r"\alpha"
_SHAPES = (
    "@+@",
    "@-@",
    "@+@+@",
    r"@\cdot @",
    r"\frac{@}{@}",
    "(@)^{@}",
    "x^{@}",
    "a_{@}",
    r"\sqrt{@}",
    r"\sin(@)",
    r"\log(@)",
    "f(@)",
    "|@|",
)


def expression(random, depth=3):
    if depth <= 0 or random.random() < 0.15:
        return random.choice(_LEAVES) + " "
    first, *rest = random.choice(_SHAPES).split("@")
    return first + "".join(expression(random, depth - 1) + part for part in rest)


def formula(random, depth=3):
    if random.random() < 0.3:
        return expression(random, depth - 1) + random.choice("=<") + expression(random, depth)
    return expression(random, depth)


def records(formulas):
    return [{"id": str(number), "latex": latex} for number, latex in enumerate(formulas)]
