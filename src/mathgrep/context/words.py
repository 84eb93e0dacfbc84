"""Text to the tokens that are indexed and searched for, in the way of its language."""

import re
import unicodedata
from functools import cache

from tantivy import Filter, TextAnalyzer, TextAnalyzerBuilder, Tokenizer

ENGLISH = "english"
UNSPACED = "chinese or japanese"
_TOLD_BY_COMMON_WORDS = (
    ENGLISH, "danish", "dutch", "finnish", "french", "german", "hungarian", "italian",
    "norwegian", "portuguese", "russian", "spanish", "swedish",
)  # fmt: skip
# The engine has stemmers for these, but no list of common words.
_TOLD_BY_LETTERS = {
    "greek": re.compile(r"[α-ωάέήίόύώ]{4,}"),
    "romanian": re.compile("[ășțţ]"),
    "turkish": re.compile("[ğı]"),
}
LANGUAGES = (*_TOLD_BY_COMMON_WORDS, *_TOLD_BY_LETTERS, UNSPACED)

SAMPLE_CHARACTERS = 1500
_TELLING_SHARE = 0.08
"""Of a text's words, how many must point to a language before it is believed."""
_SURELY_ENGLISH = 0.22
_LONGEST_TOKEN = 64
_UNSPACED_CHARACTERS = "\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"
_UNSPACED_RUN = re.compile(f"[{_UNSPACED_CHARACTERS}]+")
WORD = re.compile(rf"[{_UNSPACED_CHARACTERS}]|[^\W_{_UNSPACED_CHARACTERS}]+")
_TEX_ACCENT = re.compile(
    r"""\{\\["'`^~=.]\\?(\w)\}|\\["'`^~=.](?:\{\\?(\w)\}|(\w))|(?<=\w)\\[Hcuvk]\{(\w)\}"""
)


def without_tex_accents(text: str) -> str:
    return _TEX_ACCENT.sub(r"\1\2\3\4", text) if "\\" in text else text


def tokens(text: str, language: str) -> list[str]:
    """Stems in lower case and without accents.

    Chinese and Japanese are cut into each character and each pair of neighbours, so that a word
    is found whatever its length, with no dictionary.
    """
    text = without_tex_accents(text)
    if not text.isascii():
        text = _UNSPACED_RUN.sub(_characters_and_pairs, unicodedata.normalize("NFKC", text))
    return _stemmer(language).analyze(text)


def as_written(text: str) -> list[str]:
    """The words that `tokens` would stem; in Chinese and Japanese, the characters."""
    return WORD.findall(text)


def telling(text: str, language: str) -> list[str]:
    """A text's words, without those like "the" that say nothing of its subject."""
    return _uncommon(language if language in _TOLD_BY_COMMON_WORDS else ENGLISH).analyze(text)


def language_of(sample: str) -> str:
    """English, unless the sample shows otherwise."""
    count = len(_uncommon(None).analyze(sample))

    def share(language: str) -> float:
        if language in _TOLD_BY_LETTERS:
            return 2 * len(_TOLD_BY_LETTERS[language].findall(sample)) / count
        return 1 - len(_uncommon(language).analyze(sample)) / count

    if not count or share(ENGLISH) >= _SURELY_ENGLISH:
        return ENGLISH
    if sum(map(len, _UNSPACED_RUN.findall(sample))) > count:
        return UNSPACED
    shares = {language: share(language) for language in LANGUAGES if language != UNSPACED}
    # The English list is the shortest by far, so the same share says more.
    shares[ENGLISH] *= 1.5
    best = max(shares, key=shares.__getitem__)
    return best if shares[best] >= max(_TELLING_SHARE, 1.5 / count) else ENGLISH


def _characters_and_pairs(run: re.Match[str]) -> str:
    text = run[0]
    return " ".join(
        ["", *(f"{text[i]} {text[i : i + 2]}" for i in range(len(text) - 1)), text[-1], ""]
    )


@cache
def _stemmer(language: str) -> TextAnalyzer:
    builder = TextAnalyzerBuilder(Tokenizer.simple()).filter(Filter.remove_long(_LONGEST_TOKEN))
    builder = builder.filter(Filter.lowercase()).filter(Filter.ascii_fold())
    # English stands in where there is no stemmer: such texts often hold English terms.
    return builder.filter(Filter.stemmer(ENGLISH if language == UNSPACED else language)).build()


@cache
def _uncommon(language: str | None) -> TextAnalyzer:
    builder = TextAnalyzerBuilder(Tokenizer.simple()).filter(Filter.lowercase())
    return (builder.filter(Filter.stopword(language)) if language else builder).build()
