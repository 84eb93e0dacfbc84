"""Makes a word's stem the same whether or not its accents were typed.

A word loses its accents before it is stemmed. The stemmers know some endings only by their accents,
so those are put back by rule. A wrong guess is harmless to the word itself, since every spelling of
it gets the same one.
"""

import re
import unicodedata
from functools import cache

from mathgrep.runtime.regexes import regex

MARKS = "\u0300-\u036f"
"""The range of the combining accents, for a regular expression."""
# The breve of the Russian й makes a letter of its own, which nobody leaves out.
_ACCENT = regex(f"(?!(?<=[иИ])\u0306)[{MARKS}]")

# The longest ending that fits counts. One without accents is an exception to a shorter one.
_ENDINGS = {
    "french": """ité ités ée ées ière ières ièrement èrent âmes""",
    "hungarian": """ból ből ról ről tól től nál nél ért ként képp képpen ban ben nak nek höz ön ök
        öt ük ünk jük ünket ül öm öd ötök ák ék át ét ának ének ában ében ába ébe ára ére ával ével
        án én ához éhez ából éből áról éről ától étől ánál énél áért éért ját jét ások ések ó ő ók
        ők óknak őknek""",
    "italian": """ità erà irà erò irò""",
    "portuguese": """ção ções ável ível ância ência ências ão ões ará erá irá arão erão irão ávamos
        áramos éramos íramos íamos aríamos eríamos iríamos ássemos êssemos íssemos""",
    "romanian": """ează ească ăm ările ări ărilor ării ând ându ăsc eşte eşti işti ităţi ităţii
        ităţile ităţilor aţi aţie aţia aţiei aţii iţi eţi ători ător aţiune iţiune""",
    "spanish": """ación ución ían íamos arían aríamos ería erías erían eríamos iría irías irían
        iríamos logía logías ará arán arás erá erán erás irá irán irás aré iré iera ieras ieran tría
        trías grafía grafías nomía áis éis ábamos áramos iéramos iésemos ásemos ándolo ándola
        ándolos ándolas ándose iéndolo iéndola iéndolos iéndolas iéndose""",
}
# Turkish endings take their vowels from the word, and soften its last consonant.
_TURKISH = [
    (re.compile(r"(?<=[aeiou])g(?=[aeiou])"), lambda _: "ğ"),
    (re.compile(r"(?<=m[iu])s(?=t[iu]|l[ae]r|$)"), lambda _: "ş"),
    (re.compile(r"a(?:(?!ki$)[^eou])*"), lambda back: back[0].replace("i", "ı")),
    (re.compile(r"[ou][^aı]*e[^a]*"), lambda front: front[0].replace("o", "ö").replace("u", "ü")),
]

_SPELLED_UMLAUT = regex(r"(?<![aeiouq])([aou])e(?=[^aeiou]|(?<=ae)u)")
_IN_A_CLOSED_FIRST_SYLLABLE = regex(r"^([^aeiouq]*[aou])e(?=[^aeiou][^aeious])")
_SHORTEST_RESPELLED_STEM = 5


def without_accents(text: str) -> str:
    """Drop the accents of any script. Letters such as ø and ß are left to tantivy's folding."""
    return unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", text)))


def without_loose_accents(text: str) -> str:
    """Drop the accents that form no one character with their letter, and would split a word.

    Examples are Russian stress marks and the dot that İ keeps in lower case.
    """
    return _ACCENT.sub("", unicodedata.normalize("NFC", text).replace("İ", "I"))


def with_accented_ending(word: str, language: str) -> str:
    """Restore the accents that the stemmer looks for, in a lower-case word that has none."""
    if language == "turkish":
        for pattern, replacement in _TURKISH:
            word = pattern.sub(replacement, word)
        return word
    endings = _endings_by_bare_form(language)
    start = next((at for at in range(1, len(word)) if word[at:] in endings), None)
    return word if start is None else word[:start] + endings[word[start:]]


def respelled_word(word: str, language: str) -> str:
    """Fold ae, oe and ue to a, o and u, like ä, ö and ü, wherever that cannot spoil an ending.

    In German that is everywhere. Other languages have `values` and `poets`, as well as `Mueller`.
    """
    pattern = _SPELLED_UMLAUT if language == "german" else _IN_A_CLOSED_FIRST_SYLLABLE
    return pattern.sub(r"\1", word)


def respelled_stem(stem: str) -> str:
    """Fold ae, oe and ue in a long stem, such as `goedel`. A short one, such as `poet`, stays."""
    return _SPELLED_UMLAUT.sub(r"\1", stem) if len(stem) >= _SHORTEST_RESPELLED_STEM else stem


@cache
def _endings_by_bare_form(language: str) -> dict[str, str]:
    return {without_accents(one): one for one in _ENDINGS.get(language, "").split()}
