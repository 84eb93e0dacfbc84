"""Question words and other stop words, synonyms in names, and abbreviations."""

import re
from collections.abc import Iterable, Sequence
from functools import partial

from mathgrep.documents.kinds import PassageKind
from mathgrep.runtime.caches import Cache
from mathgrep.runtime.regexes import regex
from mathgrep.text import words

QUESTION_WORDS = frozenset(
    """
    how what when where which who whom whose why can could should would must may might shall do does
    did am i me my we our you your its has have had many much just use using get tell please s
    """.split()  # noqa: SIM905
)
"""The words that only turn an English query into a question."""

_ASKING: dict[PassageKind, str] = {
    "definition": r"\bdefin(?:e|ed|ition)\b|\bmeaning of\b|^what does\b.*\bmean$",
    "proof": r"\bproof of\b|\bproof$|\bprove[dn]?\b",
    "example": r"\bexamples? (?:of|for)\b|\bexamples?$",
    "exercise": r"\bexercises?\b",
}
_ASKED_BY = regex(r"defin(?:ed?|ition)|mean(?:ing)?|proof|prove[dn]?|examples?|exercises?")

_RESULT_WORDS = "law rule theorem formula equation identity lemma principle"
RESULTS = tuple(words.tokens(_RESULT_WORDS, words.ENGLISH))
"""The stems that stand for each other in a name, as in Bayes' rule, law, theorem or formula."""

_QUALIFIER = regex(r" (?:of|for|in|from|on|at|due|between|with)\b")
_FRAMING = regex(r"\b(?:in terms of|as a function of|due to|between|form|equation|formula)\b")

LONGEST_NAME = 4
"""A name of more words is matched word by word only."""

_BRACKETED = regex(r"\(([A-Z][A-Za-z]{0,4}[A-Z])s?\)")
_LONG_FORM_CHARACTERS = 120


def kind_asked_for(asked: Sequence[str]) -> tuple[PassageKind | None, list[str]]:
    """The kind of passage that a query's words ask for, and the words that do not say so."""
    text = " ".join(asked).lower()
    for kind, pattern in _ASKING.items():
        if found := re.search(pattern, text):
            word = _ASKED_BY.findall(found[0])[-1]
            return kind, [one for one in asked if one.lower() != word]
    return None, list(asked)


def head(asked: Sequence[str]) -> str:
    """The words that name the thing itself, as "kinetic energy" in "kinetic energy of a disk"."""
    return _QUALIFIER.split(" ".join(asked).lower())[0]


def framing(asked: Sequence[str]) -> str:
    """The words that only join or frame the others, as "in terms of" does."""
    return " ".join(_FRAMING.findall(" ".join(asked).lower()))


def _says_something(stem: str) -> bool:
    word, _, suffix = stem.partition(":")
    language = next(one for one in words.LANGUAGES if one.startswith(suffix))
    return word != "s" and bool(words.without_stop_words(word, language))


content = partial(filter, Cache(_says_something, 1 << 16).__getitem__)
"""Leaves out the stems of stop words, and the s of a possessive."""


def whole(stems: Iterable[str]) -> str:
    """One token for a whole name. It is the same for "the law of Gauss" and "Gauss's theorem"."""
    return "_".join(sorted(RESULTS[0] if one in RESULTS else one for one in content(stems)))


def abbreviations(text: str) -> dict[str, str]:
    """The long form of each abbreviation that is introduced as in "mean squared error (MSE)"."""
    found = {}
    for match in _BRACKETED.finditer(text):
        letters, start = list(match[1].lower()), match.start()
        before = words.as_written(text[max(0, start - _LONG_FORM_CHARACTERS) : start])
        for at in reversed(range(len(before))):
            if before[at][0].lower() == letters[-1]:
                letters.pop()
            elif words.without_stop_words(before[at], words.ENGLISH):
                break
            if not letters:
                found[match[1]] = " ".join(before[at:])
                break
    return found
