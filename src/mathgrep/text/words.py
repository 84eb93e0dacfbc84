"""Text to the tokens that are indexed and searched for, in the way of its language."""

import re
import unicodedata
from functools import cache

from tantivy import Filter, TextAnalyzer, TextAnalyzerBuilder, Tokenizer

from mathgrep.formula.tex.letters import with_letters

ENGLISH = "english"
UNSPACED = "chinese or japanese"
_TOLD_BY_COMMON_WORDS = (
    ENGLISH, "danish", "dutch", "finnish", "french", "german", "hungarian", "italian",
    "norwegian", "portuguese", "russian", "spanish", "swedish",
)  # fmt: skip
# The engine has stemmers for these, but no list of common words.
_TOLD_BY_LETTERS = {
    "greek": re.compile(r"[α-ωάέήίόύώ]{4,}"),
    "romanian": re.compile("[ășțţâî]"),
    "turkish": re.compile("[ğış]"),
}
LANGUAGES = (*_TOLD_BY_COMMON_WORDS, *_TOLD_BY_LETTERS, UNSPACED)

SAMPLE_CHARACTERS = 1500
_FEWEST_SIGNS = 2
_TELLING_SHARE = 0.15
"""Of a text's words, how many must point to a language before it is believed."""
_SURELY_ENGLISH = 0.2
_LONGEST_TOKEN = 64
_UNSPACED_CHARACTERS = "\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"
_UNSPACED_RUN = re.compile(f"[{_UNSPACED_CHARACTERS}]+")
WORD = re.compile(rf"[{_UNSPACED_CHARACTERS}]|[^\W_{_UNSPACED_CHARACTERS}]+")


def tokens(text: str, language: str) -> list[str]:
    """Stems in lower case and without accents.

    Chinese and Japanese are cut into each character and each pair of neighbours, so that a word
    is found whatever its length, with no dictionary.
    """
    text = with_letters(text)
    if not text.isascii():
        text = _UNSPACED_RUN.sub(_characters_and_pairs, unicodedata.normalize("NFKC", text))
    stems = _stemmer(language).analyze(text)
    if language in (ENGLISH, UNSPACED):
        return stems
    # One language's stem must not meet another's: "limit" in French is "lim".
    return [f"{stem}:{language[:3]}" for stem in stems]


def as_written(text: str) -> list[str]:
    """The words that `tokens` would stem; in Chinese and Japanese, the characters."""
    return WORD.findall(text)


def without_stop_words(text: str, language: str) -> list[str]:
    """A text's words, without those like "the" that say nothing of its subject."""
    return _uncommon(language if language in _TOLD_BY_COMMON_WORDS else ENGLISH).analyze(text)


def language_of(sample: str) -> str:
    """English, unless the sample shows otherwise."""
    # Single letters are words in many languages, and variables in all.
    found = [word for word in _uncommon(None).analyze(sample) if len(word) > 1]
    text = " ".join(found)

    def signs(language: str) -> list[str]:
        if language in _TOLD_BY_LETTERS:
            return list(filter(_TOLD_BY_LETTERS[language].search, found))
        uncommon = set(_uncommon(language).analyze(text))
        return [word for word in found if word not in uncommon]

    english = len(signs(ENGLISH))
    if english >= _SURELY_ENGLISH * len(found) > 0:
        return ENGLISH
    if sum(map(len, _UNSPACED_RUN.findall(sample))) > len(found):
        return UNSPACED
    best, evidence = max(((one, signs(one)) for one in LANGUAGES[:-1]), key=lambda e: len(e[1]))
    is_sure = len(evidence) >= max(_TELLING_SHARE * len(found), 2 * english)
    return best if is_sure and len(set(evidence)) >= _FEWEST_SIGNS else ENGLISH


def _characters_and_pairs(run: re.Match[str]) -> str:
    text = run[0]
    return " ".join(
        ["", *(f"{text[i]} {text[i : i + 2]}" for i in range(len(text) - 1)), text[-1], ""]
    )


@cache
def _stemmer(language: str) -> TextAnalyzer:
    builder = TextAnalyzerBuilder(Tokenizer.simple()).filter(Filter.remove_long(_LONGEST_TOKEN))
    builder = builder.filter(Filter.lowercase())
    if language not in (ENGLISH, UNSPACED):
        # Endings are known by their accents. The second stemming is for those who type none.
        builder = builder.filter(Filter.stemmer(language))
    builder = builder.filter(Filter.ascii_fold())
    # English stands in where there is no stemmer: such texts often hold English terms.
    return builder.filter(Filter.stemmer(ENGLISH if language == UNSPACED else language)).build()


@cache
def _uncommon(language: str | None) -> TextAnalyzer:
    builder = TextAnalyzerBuilder(Tokenizer.simple()).filter(Filter.lowercase())
    return (builder.filter(Filter.stopword(language)) if language else builder).build()
