"""Finds the query's words that the index lacks, and a near spelling for each."""

from collections.abc import Iterator
from string import ascii_lowercase
from typing import NamedTuple

from mathgrep.search.signals.weighting import Weighting
from mathgrep.store.protocol import Snapshot
from mathgrep.store.queries import TextQuery
from mathgrep.store.rows import PASSAGE
from mathgrep.store.values import Field
from mathgrep.text import wording, words

_MOST_WORDS = 5
_RESPELT_LENGTHS = range(4, 25)
"""A shorter word is one slip away from too many others."""


class Missing(NamedTuple):
    """A word of the query that no passage has, in any of its forms."""

    word: str
    suggestion: str | None
    """A word of the index that differs from it by one slip of the keyboard."""

    def __str__(self) -> str:
        hint = f" Did you mean “{self.suggestion}”?" if self.suggestion else ""
        return f"No document has the word “{self.word}”.{hint}"


def missing_words(snapshot: Snapshot, weighting: Weighting) -> list[Missing]:
    """The first few words that the index lacks. A query that may be a formula has none."""
    query, languages = weighting.query, weighting.languages
    if query.is_either or not query.words:
        return []
    typed = {word.lower(): word for word in query.words}
    asked = (one for one in weighting.content_words if one not in wording.QUESTION_WORDS)
    counts = _counts(snapshot, languages, list(dict.fromkeys(asked)))
    absent = [word for word, count in counts.items() if not count][:_MOST_WORDS]
    return [Missing(typed.get(one, one), _near(snapshot, languages, one)) for one in absent]


def _stems(word: str, languages: list[str]) -> set[str]:
    return {stem for language in languages for stem in words.tokens(word, language)}


def _counts(snapshot: Snapshot, languages: list[str], spellings: list[str]) -> dict[str, int]:
    """How many passages have each of these words."""
    stems = {word: _stems(word, languages) for word in spellings}
    distinct = list(set().union(*stems.values()))
    counts = dict(zip(distinct, snapshot.frequencies(Field.WORDS, distinct)[0], strict=True))
    return {word: sum(map(counts.__getitem__, own)) for word, own in stems.items()}


def _near(snapshot: Snapshot, languages: list[str], word: str) -> str | None:
    if len(word) not in _RESPELT_LENGTHS or not word.isalpha():
        return None
    counts = _counts(snapshot, languages, sorted(set(_slips(word))))
    if not counts[best := max(counts, key=counts.__getitem__)]:
        return None
    # A made-up spelling can have the stem of a real word, so take the word from a passage.
    stems = _stems(best, languages)
    found = snapshot.matching(PASSAGE, TextQuery([(Field.WORDS, one, 1) for one in stems]), 3)
    parts = (part for at in range(len(found.scores)) for part in found.value(at).passage.parts)
    written = words.as_written(" ".join(part for part in parts if isinstance(part, str)))
    forms = {one.lower(): one for one in written if stems & _stems(one, languages)}
    import difflib

    return next((forms[one] for one in difflib.get_close_matches(word, forms, 1)), None)


def _slips(word: str) -> Iterator[str]:
    """The word with a letter left out, added or replaced, or with two letters swapped."""
    letters = {*ascii_lowercase, *word}
    for at in range(len(word) + 1):
        start, rest = word[:at], word[at:]
        yield start + rest[1:]
        yield start + rest[1:2] + rest[:1] + rest[2:]
        yield from (start + letter + end for letter in letters for end in (rest, rest[1:]))
