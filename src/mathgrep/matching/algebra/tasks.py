"""Reads what an exercise's words say to do with it."""

import re
from functools import lru_cache
from typing import NamedTuple

from mathgrep.matching.algebra.traits import Trait


class Task(NamedTuple):
    name: str
    """This is added to a kind's name if one list asks for several tasks of that kind."""
    pattern: str
    """Matches the beginning of a word that asks for this task."""
    words: str
    """The words by which books ask for it."""
    is_usual: bool = False
    """Whether it is the default task for the kinds that take it, and so does not split a family."""


TASKS = [
    Task("completing the square", r"complet\w+ the square", "completing square"),
    Task("the quadratic formula", r"quadratic formula", "quadratic formula"),
    Task("substitution", r"(?:by|using|use) (?:\w+ )?substitution", "substitution"),
    Task("elimination", r"elimination|by addition", "elimination addition"),
    Task("partial fractions", r"partial fraction", "partial fraction decomposition"),
    Task("division", r"(?:long|synthetic) division", "division quotient"),
    Task(
        "differentiating",
        r"differentiate|derivative|tangent line|ableit|d[eé]riv(?:a|er?)\b|dérivé"
        r"|find \W*(?:[a-z][′']|dy/dx|frac\{dy)",
        "derivative",
        is_usual=True,
    ),
    Task(
        "integrating",
        r"integra(?:te|l)|antiderivative|stammfunktion|primitive",
        "integral",
        is_usual=True,
    ),
    Task("limits", r"limits?\b", "limit", is_usual=True),
    Task(
        "proving", r"prove|verify|show that|beweis|zeige|montre|démontre", "prove verify identity"
    ),
    Task(
        "factoring",
        r"factor(?!ial|s? of \d| theorem| is\b)|faktorisier|klammere .*aus|ausklammer",
        "factor",
    ),
    Task(
        "expanding",
        r"expand|multiply|the product|ausmultipl|développe|desarroll",
        "expand multiply product",
    ),
    Task("rationalising", r"rationali[sz]e", "rationalize simplify"),
    Task("inverses", r"(?:find|determine) (?:the|its) inverse", "inverse"),
    Task("domains", r"domain", "domain"),
    Task("rearranging", r"solve for \W*[a-z]\b|the subject", "solve", is_usual=True),
    Task("slopes", r"slope|gradient", "slope"),
    Task(
        "solving",
        r"solv|solutions?\b|zeros|roots of|löse|réso[ul]|resuelv|решите",
        "solve solutions",
        is_usual=True,
    ),
    Task("graphing", r"graph|sketch|plot|draw|zeichne|trace", "graph sketch"),
    Task(
        "simplifying", r"simplif|like terms|reduce|vereinfach|упростите", "simplify", is_usual=True
    ),
    Task("converting", r"convert|rewrite|(?:write|express) .*\b(?:as|in)\b", "convert write"),
    Task(
        "evaluating",
        r"evaluate|calcul(?!ator)|compute|work out|value of|berechne",
        "evaluate",
        is_usual=True,
    ),
]
"""Where several are asked for, the earliest row counts. A method thus comes before "solve"."""

_PATTERNS = [(re.compile(rf"(?<![\w\\])(?:{task.pattern})"), task) for task in TASKS]
_LONGEST = 400
"""The most characters of a text that are searched for a task."""


@lru_cache(1 << 10)
def task_of(words: str) -> Task | None:
    text = words[:_LONGEST].lower()
    return next((task for pattern, task in _PATTERNS if pattern.search(text)), None)


def asked_task(text: str, instruction: str | None) -> Task | None:
    """The task that an exercise's own words ask for, or else that of its instruction."""
    return task_of(text) or task_of(instruction or "")


def implied_task(traits: int) -> Task | None:
    """The task of a formula that has no instruction, if its traits make that obvious."""
    is_curve = traits & Trait.TWO_UNKNOWNS and not traits & (Trait.EQUATIONS | Trait.INEQUALITIES)
    is_relation = traits & (Trait.EQUATION | Trait.INEQUALITY) and not traits & Trait.DEFINITION
    return task_of("solve") if is_relation and not is_curve else None
