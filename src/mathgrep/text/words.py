"""Detects a text's language, and turns the text into the tokens that are indexed and searched."""

import re
from functools import cache, partial

from tantivy import Filter, TextAnalyzer, TextAnalyzerBuilder, Tokenizer

from mathgrep.formula.tex.letters import with_letters
from mathgrep.runtime.caches import Cache
from mathgrep.runtime.regexes import regex
from mathgrep.text import accents

ENGLISH = "english"
UNSPACED = "chinese or japanese"
_DETECTED_BY_STOP_WORDS = (
    ENGLISH, "danish", "dutch", "finnish", "french", "german", "hungarian", "italian",
    "norwegian", "portuguese", "russian", "spanish", "swedish",
)  # fmt: skip
# Tantivy has stemmers for these languages, but no stop words to detect them by. It has Russian
# ones, but terse Russian uses too few of them.
_DETECTED_BY_LETTERS = {
    "greek": re.compile(r"[α-ωάέήίόύώ]{4,}"),
    "romanian": re.compile("[ășțţâî]"),
    "russian": re.compile("[а-яё]{2,}"),
    "turkish": re.compile("[ğış]"),
}
LANGUAGES = (*dict.fromkeys((*_DETECTED_BY_STOP_WORDS, *_DETECTED_BY_LETTERS)), UNSPACED)

SAMPLE_CHARACTERS = 1500
_MIN_DISTINCT_EVIDENCE = 2
_MIN_EVIDENCE_SHARE = 0.15
"""The share of a text's words that must point to a language for it to be chosen."""
_SURELY_ENGLISH = 0.2
_LONGEST_TOKEN = 64
_CACHED_STEMS = 1 << 16
_UNSPACED_CHARACTERS = "\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"
_UNSPACED_RUN = regex(f"[{_UNSPACED_CHARACTERS}]+")
WORD = regex(rf"[{_UNSPACED_CHARACTERS}]|(?:[^\W_{_UNSPACED_CHARACTERS}]+[{accents.MARKS}]*)+")


def tokens(text: str, language: str) -> list[str]:
    """Returns the text's stems, in lower case and without accents.

    Chinese and Japanese are cut into single characters and adjacent pairs, so that a word of any
    length is found without a dictionary.
    """
    text = with_letters(text)
    if not text.isascii():
        text = _UNSPACED_RUN.sub(_characters_and_pairs, accents.without_accents(text))
    return list(map(_stems(language).__getitem__, _splitter().analyze(text)))


def as_written(text: str) -> list[str]:
    """Returns the words that `tokens` would stem or, in Chinese and Japanese, the characters."""
    return WORD.findall(text)


def without_stop_words(text: str, language: str) -> list[str]:
    """A text's words, without those like "the" that say nothing of its subject."""
    text = text if text.isascii() else accents.without_loose_accents(text)
    known = language if language in _DETECTED_BY_STOP_WORDS else ENGLISH
    return _stop_word_filter(known).analyze(text)


def language_of(sample: str) -> str:
    """Detects the language of a sample. It is English unless there is evidence for another."""
    # Single letters are words in many languages, and variables in all.
    found = [word for word in _stop_word_filter(None).analyze(sample) if len(word) > 1]
    text = " ".join(found)

    def evidence_for(language: str) -> list[str]:
        if language in _DETECTED_BY_LETTERS:
            return list(filter(_DETECTED_BY_LETTERS[language].search, found))
        uncommon = set(_stop_word_filter(language).analyze(text))
        return [word for word in found if word not in uncommon]

    english = len(evidence_for(ENGLISH))
    if english >= _SURELY_ENGLISH * len(found) > 0:
        return ENGLISH
    if sum(map(len, _UNSPACED_RUN.findall(sample))) > len(found):
        return UNSPACED
    best, evidence = max(
        ((one, evidence_for(one)) for one in LANGUAGES[:-1]), key=lambda e: len(e[1])
    )
    is_sure = len(evidence) >= max(_MIN_EVIDENCE_SHARE * len(found), 2 * english)
    return best if is_sure and len(set(evidence)) >= _MIN_DISTINCT_EVIDENCE else ENGLISH


def _characters_and_pairs(run: re.Match[str]) -> str:
    text = run[0]
    return " ".join(
        ["", *(f"{text[i]} {text[i : i + 2]}" for i in range(len(text) - 1)), text[-1], ""]
    )


@cache
def _stems(language: str) -> Cache[str, str]:
    return Cache(partial(_stem, language), _CACHED_STEMS)


def _stem(language: str, word: str) -> str:
    """Stem a word that is in lower case and has no accents."""
    word = accents.with_accented_ending(accents.respelled_word(word, language), language)
    stem = accents.respelled_stem("".join(_stemmer(language).analyze(word)))
    # The suffix keeps the stems of different languages apart: in French, "limit" stems to "lim".
    return stem if language in (ENGLISH, UNSPACED) else f"{stem}:{language[:3]}"


@cache
def _splitter() -> TextAnalyzer:
    builder = TextAnalyzerBuilder(Tokenizer.simple()).filter(Filter.remove_long(_LONGEST_TOKEN))
    return builder.filter(Filter.lowercase()).filter(Filter.ascii_fold()).build()


@cache
def _stemmer(language: str) -> TextAnalyzer:
    # Chinese and Japanese get the English stemmer, since such texts often hold English terms.
    stemmer = Filter.stemmer(ENGLISH if language == UNSPACED else language)
    builder = TextAnalyzerBuilder(Tokenizer.raw()).filter(stemmer)
    if language not in (ENGLISH, UNSPACED):
        # A second pass takes off an ending that the guessed accents hid from the first.
        builder = builder.filter(Filter.ascii_fold()).filter(stemmer)
    return builder.build()


@cache
def _stop_word_filter(language: str | None) -> TextAnalyzer:
    builder = TextAnalyzerBuilder(Tokenizer.simple()).filter(Filter.lowercase())
    return (builder.filter(Filter.stopword(language)) if language else builder).build()
