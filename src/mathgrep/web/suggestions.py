"""The page's aids for someone who does not know what to type: labels and examples."""

import re
from typing import NamedTuple

import mathgrep
from mathgrep.display import links
from mathgrep.documents.kinds import PassageKind
from mathgrep.search.choices import By, Match

MATCHES: dict[Match, str] = {
    "similar": "anything similar",
    "identical": "exactly this formula",
    "same-form": "the same form, any letters or numbers",
    "equivalent": "anything equal in value",
    "contains": "formulas that contain it",
}

UNITS: dict[By | str, str] = {
    "": "formulas, or passages for words",
    "formula": "each distinct formula",
    "occurrence": "each place of a formula",
    "passage": "passages",
    "document": "documents",
}

KINDS: dict[PassageKind, str] = {
    "definition": "Definitions",
    "theorem": "Theorems and laws",
    "proof": "Proofs",
    "example": "Examples",
    "exercise": "Exercises",
    "solution": "Solutions",
    "remark": "Remarks",
    "heading": "Headings",
    "caption": "Captions",
    "table": "Tables",
    "text": "Other text",
}

SEARCHES = {
    "p^2 + q^2 = s^2": "The shape is enough, whatever the letters",
    "sqrt(b^2 - 4ac)": "A part finds the whole; type as on a calculator",
    r"\int e^{-x^2} dx": "LaTeX works too",
    r"\frac{?a}{?b - 1}": "A question mark and a letter stand for anything",
    r"variance $\sum (x_i - \mu)^2$": "With words, put the formula between dollars",
    "learning rate": "Words alone find passages",
}

COMPARISONS = [
    ("x^2 + y^2 = r^2", "a^2 + b^2 = c^2"),
    ("(x + 1)^2", "x^2 + 2x + 1"),
    ("1/sin(x) + 2", "sqrt(5/sin(t))"),
]

EXERCISES = """\
Revision: equations
Solve each equation.
1. x^2 - 5x + 6 = 0
2. sqrt(x + 3) = 5
3. 2^(x + 1) = 32
4. 2x^2 + 7x - 4 = 0
5. sqrt(2x - 1) = 7
6. (x + 1)/(x - 2) = 4
7. 5^(2x - 1) = 125
8. sqrt(4y + 9) = 1
9. 3/x + 1/2 = 5/x
10. 3t^2 - 2t - 8 = 0"""

_SHAPES = (
    r"f(x)=\frac{a+b}{c-d}",
    r"s=\sum_{i=1}^n a_i b_i",
    r"r=\sqrt{x^2+y^2}",
    "(a+b)^n=c",
)
"""The formulas of the index that are most like these common shapes serve as examples."""
_LONGEST_EXAMPLE = 70
_MOST_TOPICS = 2
_TOPIC = re.compile(r"[^\W\d_]{3,}(?:[ '’-][^\W\d_]+){1,5}")
"""Matches a heading of a few words and nothing else."""


class Example(NamedTuple):
    query: str
    source: str
    """The title of the document that it is taken from."""


def examples_from(index: mathgrep.Index) -> list[Example]:
    """A few formulas of the index, and then a few of the headings above them."""
    formulas, topics = dict[str, str](), dict[str, str]()
    for shape in _SHAPES:
        for hit in index.search(shape, k=5):
            query, source = links.delimited(hit.latex or ""), hit.title or hit.document
            is_sound = hit.formula and hit.formula.parsed
            if is_sound and len(query) <= _LONGEST_EXAMPLE and query not in formulas:
                formulas[query] = source
                if topic := next(filter(_TOPIC.fullmatch, reversed(hit.section)), None):
                    topics[topic] = source
                break
    return list(map(Example._make, [*formulas.items(), *[*topics.items()][:_MOST_TOPICS]]))


def in_page_words(message: str) -> str:
    """Rewords an error for the page, which shows an option by its label and has no backticks."""
    labels = dict[str, str](MATCHES.items())
    return re.sub(r"`([^`]+)`", lambda name: f"“{labels.get(name[1], name[1])}”", message)
