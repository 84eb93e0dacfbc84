"""Tells the descriptions that are fit to be shown from those that are only fit to be searched.

The classifier accepts what the labelled papers accept, such as "odd" in "if $q$ is odd". That is a
good word to find the formula by, but it does not say what the formula stands for.
"""

from mathgrep.text.descriptions.tokens import Tokens
from mathgrep.text.descriptions.vocabulary import (
    EMPTY_NOUNS,
    HEADS,
    NOMINAL,
    POINTING_WORDS,
    PREDICATES,
    RELATIONAL_NOUNS,
    Tag,
)

MARGIN = 900
"""The least score of a confident description. The SVM's own margin is 4,000."""
_SHORTEST_NOUN = 3
"""Anything shorter is a symbol that was set as text."""


def confident_head(tokens: Tokens, formula: int, first: int, last: int, score: int) -> str | None:
    """Returns the phrase's main noun if the phrase is surely a whole name for the formula."""
    if score < MARGIN:
        return None
    before, *tags, after = tokens.rows["tag"][first - 1 : last + 2].tolist()
    words = [word.strip().lower() for word in tokens.written[first : last + 1]]
    # The main noun ends the first chunk, as in "speed of light".
    end = next((at for at in range(1, len(tags)) if not NOMINAL >> tags[at] & 1), len(tags))
    noun, is_one_chunk = words[end - 1], end == len(tags)
    head = noun.removesuffix("s")
    is_noun = HEADS >> tags[end - 1] & 1 and len(noun) >= _SHORTEST_NOUN and noun not in PREDICATES
    is_fragment = (
        NOMINAL >> before & 1
        or before == Tag.MATH  # "the $x$ direction"
        or tags[end : end + 1] == [Tag.DETERMINER]  # "Graph the function"
        or (after == Tag.MATH and last + 1 != formula)
        or (after == Tag.OF and (head in RELATIONAL_NOUNS or not is_one_chunk))
    )
    needs_context = (
        tags[0] == Tag.NUMBER  # "two vectors $u$ and $v$"
        or (len(words) == 1 and head in EMPTY_NOUNS)
        or not POINTING_WORDS.isdisjoint(words)
    )
    return head if is_noun and not is_fragment and not needs_context else None
