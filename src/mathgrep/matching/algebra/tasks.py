"""Reads what an exercise's words say to do with it."""

import re
from functools import lru_cache
from typing import NamedTuple


class Task(NamedTuple):
    name: str
    """It follows a kind's name, where one list asks several things of that kind."""
    pattern: str
    """Matches the beginning of a word that asks for this task."""
    words: str
    """The words by which books ask for it."""


TASKS = [
    Task("completing the square", r"complet\w+ the square", "completing square"),
    Task("the quadratic formula", r"quadratic formula", "quadratic formula"),
    Task("substitution", r"(?:by|using|use) (?:\w+ )?substitution", "substitution"),
    Task("elimination", r"elimination|by addition", "elimination addition"),
    Task("partial fractions", r"partial fraction", "partial fraction decomposition"),
    Task("division", r"(?:long|synthetic) division", "division quotient"),
    Task("differentiating", r"differentiate|derivative|dy/dx|ableit|dériv", "derivative"),
    Task("integrating", r"integra(?:te|l)|antiderivative|stammfunktion|primitive", "integral"),
    Task("limits", r"limits?\b", "limit"),
    Task(
        "proving", r"prove|verify|show that|beweis|zeige|montre|démontre", "prove verify identity"
    ),
    Task("factoring", r"factor(?!ial|s? of \d| theorem)|faktorisier", "factor"),
    Task(
        "expanding", r"expand|multiply|the product|ausmultipl|développe", "expand multiply product"
    ),
    Task("rationalising", r"rationali[sz]e", "rationalize simplify"),
    Task("inverses", r"(?:find|determine) (?:the|its) inverse", "inverse"),
    Task("domains", r"domain", "domain"),
    Task("slopes", r"slope|gradient", "slope"),
    Task(
        "solving",
        r"solv|solutions?\b|zeros|roots of|löse|réso[ul]|resuelv|решите",
        "solve solutions",
    ),
    Task("graphing", r"graph|sketch|plot|draw|zeichne|trace", "graph sketch"),
    Task("simplifying", r"simplif|like terms|reduce|vereinfach|упростите", "simplify"),
    Task("converting", r"convert|rewrite|(?:write|express) .*\b(?:as|in)\b", "convert write"),
    Task("evaluating", r"evaluate|calcul(?!ator)|compute|work out|value of|berechne", "evaluate"),
]
"""Where several are asked for, the earliest row counts. A method thus comes before "solve"."""

_PATTERNS = [(re.compile(rf"\b(?:{task.pattern})"), task) for task in TASKS]
_LONGEST = 400
"""Only so many characters are read."""


@lru_cache(1 << 10)
def task_of(words: str) -> Task | None:
    text = words[:_LONGEST].lower()
    return next((task for pattern, task in _PATTERNS if pattern.search(text)), None)
