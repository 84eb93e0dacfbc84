"""Finds where the mathematics and the blanks stand in a text, with or without delimiters.

The text is cut at its spaces into *terms*. Terms that a sign or a bracket holds together form a
run, and a run is mathematics if it is more than a lone number or letter.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from mathgrep.documents.readers.delimiters import Delimited, formulas_in
from mathgrep.exercises.vocabulary import BLANK, FUNCTIONS, MARKS, NAMES, SHORT_WORDS, UNITS

_UNSPACED = "\u3000-\u3015\u3018-\u30ff\u3400-\u9fff\uac00-\ud7af，：；？！"
_GLUED_WORD = r"[A-Z][a-z]{4,}+(?=[(\d])"
_NUMBER_OF_PART = r"(?:(?<=\n)|^(?=.*\n))(?:•|\(?\d\)|[①-ⓩ])(?=\s)"
_MEASURE = rf"\d[\d.,]*+\ [mgLlhs](?=\ =\ {BLANK}\ ?[a-zA-Z])"
"""Matches the `3 m` of `3 m = __ cm`."""
_RANGE = r"(?i:problems|exercises|questions|pages|aufgaben)\ \#?\d++\ ?[-–]\ ?\d++(?=[\s,.:]|$)"
_TERM = re.compile(
    rf"(?P<apart> {MARKS} | {_RANGE}"
    rf"| [{_UNSPACED}]++ | [^\W\d_]{{3,}}+[:?] | [\"“”„«»¿] | {_GLUED_WORD}"
    rf"| {_NUMBER_OF_PART} | {_MEASURE} )"
    rf"| (?P<term> (?:\[\ +\] | [^\s{_UNSPACED}\"“”„«»])+? ) (?P<stop> [.,;:?]? )"
    rf"  (?= [\s{_UNSPACED}\"“”„«»] | $ | (?<=\.)[A-Z][a-z]{{2}} )",
    re.VERBOSE,
)
_BLANK = re.compile(BLANK)
_LETTERS = re.compile(r"[^\W\d_⁰-₟²³¹¼-¾]+")
_MARKUP = re.compile(r"\\(?:text|mathrm|begin|end)\{[^{}]*\}|\\[a-zA-Z]+|_\{?[a-zA-Z]+")
_NAME = re.compile("|".join(sorted(NAMES, key=len, reverse=True)))
_SPOKEN = re.compile(r"[aeiouAEIOUà-ÿ]|.{5}|[A-Z][a-z]{2}")
_OTHER_SCRIPT = re.compile(r"[\u0400-\u1cff]{2}|[α-ωά-ώ]{3}")
_PICTOGRAM = re.compile("[℃℉№™\u2600-\u260f\u2700-\u2775\u3380-\u33df\U0001f000-\U0001faff]")
_WORD = re.compile(
    rf"""\(? (?: (?:[\d.,]++-?)? (?:{UNITS}) (?:\^?[23]|[²³])?
    | \d++ (?:st|nd|rd|th|er|ème|[ºª]|[ap]m)
    | (?:[a-zA-Z]\.)+[a-zA-Z]\.? | [^\W\d_]++['’][^\W\d_]++ | \d\d?[./-]\d\d?[./-]\d{{4}} | [23]-?D
    | [$€£%][a-z]? | I{{2,3}}+ ) \)?""",
    re.VERBOSE,
)
_NUMBER = re.compile(rf"[$€£¥₹]?\d[\d.,]*+[$€%°]?|\.\d++|{BLANK}|\?")
_PART_OF_PROSE = re.compile(rf"\(?[$€£]?[\d.]++[%°]?\)|\([$€£]?[\d.]++|[\d.,]++[mgL]|\(?{BLANK}\)?")
"""Matches a lone term such as `5m`, or the number in "(page 12)"."""
_SIGNS = "-+−–*/^=<>≤≥≠≈⩽⩾×÷·⋅∙∗±→⇒∈∉∪∩⊂⊆∘:&@＋－＝＜＞"
_DASHES = "-−–"
_OPERATOR = re.compile(
    rf"[{re.escape(_SIGNS)}]+|!=|mod|\\(?:times|div|cdot|pm|[lgn]eq?|to|in|cup|cap|approx)"
)
_TAKES_AN_OPERAND = re.compile(
    rf"(?:(?:{'|'.join(FUNCTIONS)})(?:[_^]\S+|[\d⁰-₟²³¹]*)|[∫∑Σ∏√∛∠]\S*|d/d[a-z]|\\[a-z]+\S*)$"
)
_DIFFERENTIAL = re.compile(r"d[xyztuvrsθ]\)?")
_OPENERS, _CLOSERS = "([{〖", ")]}〗┤"
_WIDE_GAP = re.compile(r"\t|\s{3}")
_SUBSTANCE = re.compile(r"[^\W_]|[π∞□]")

_Kind = Literal["word", "letters", "number", "operator", "math"]


class Stretch(NamedTuple):
    kind: Literal["math", "blank"]
    start: int
    end: int
    delimited: Delimited | None = None


class _Term(NamedTuple):
    kind: _Kind
    """The kind "letters" is for those few that could be a word or a product, as "by" could."""
    text: str
    start: int
    end: int
    gap: str
    """The punctuation and the spaces between it and the term before."""


def stretches(text: str) -> list[Stretch]:
    """The text's formulas and blanks, in order. All that lies between them is words."""
    found, done = list[Stretch](), 0
    for span in formulas_in(text):
        found += _bare(text, done, span.start)
        found.append(Stretch("math", span.start, span.end, span))
        done = span.end
    found += _bare(text, done, len(text))
    if not found and _SUBSTANCE.search(text) and not has_words(text):
        return [Stretch("math", 0, len(text))]  # A lone number or product, or a sequence.
    return found


def has_words(text: str) -> bool:
    return any(
        term.kind == "word" or (term.kind == "letters" and term.text.lower() in SHORT_WORDS)
        for term in _terms(text, 0, len(text))
    )


def _bare(text: str, start: int, end: int) -> Iterator[Stretch]:
    for run in _runs(list(_terms(text, start, end))):
        run = _trimmed(run)
        if _is_math(run):
            first, last = _balanced(text, run[0].start, run[-1].end)
            answer = re.search(rf"(?<==)\s*+{BLANK}$", text[first:last])
            stop = first + answer.start() if answer else last
            yield from _blanks(text, start, first)
            yield Stretch("math", first, stop)
            start = stop
    yield from _blanks(text, start, end)


def _blanks(text: str, start: int, end: int) -> Iterator[Stretch]:
    return (Stretch("blank", *one.span()) for one in _BLANK.finditer(text, start, end))


def _terms(text: str, start: int, end: int) -> Iterator[_Term]:
    for found in _TERM.finditer(text, start, end):
        first, last = found.span("apart" if found["apart"] else "term")
        if found["stop"] and found["term"].endswith(("=", "..")) and found["stop"] in "?.":
            last = found.end()
        term = text[first:last]
        kind = "word" if found["apart"] else _kind_of(term)
        yield _Term(kind, term, first, last, text[start:first])
        start = last


@lru_cache(4096)
def _kind_of(term: str) -> _Kind:
    if _NUMBER.fullmatch(term):
        return "number"
    if _OPERATOR.fullmatch(term):
        return "operator"
    if _WORD.fullmatch(term) or _OTHER_SCRIPT.search(term) or _PICTOGRAM.search(term):
        return "word"
    is_alone = bool(_LETTERS.fullmatch(term.strip("()!")))
    is_product = bool(re.search(r"[\d^+=²³]", term)) and not re.search(r"-[a-zA-Z]{3}", term)
    for letters in _LETTERS.findall(_MARKUP.sub(" ", term)):
        unnamed = _NAME.sub("", letters)
        if is_alone and unnamed != letters and unnamed not in ("", *"xyθ"):
            unnamed = letters  # The word "cost" is no cosine.
        is_spoken = _SPOKEN.search(unnamed) and not (unnamed.isupper() and len(unnamed) < 4)
        is_ordered = len(unnamed) < 5 and list(unnamed) == sorted(set(unnamed))
        if len(unnamed) > 2 + is_product and is_spoken and not is_ordered:
            return "word"
    is_name = term == "Σ" or _NAME.fullmatch(term.lstrip("(").rstrip("xyθ"))
    return "letters" if is_alone and not is_name and term[-1] != "!" else "math"


def _runs(terms: list[_Term]) -> Iterator[list[_Term]]:
    run, depth = list[_Term](), 0
    for at, term in enumerate(terms):
        following = terms[at + 1] if at + 1 < len(terms) else None
        if run and not (term.kind != "word" and _is_linked(run[-1], term, following, depth > 0)):
            yield run
            run, depth = [], 0
        if term.kind != "word":
            run.append(term)
            depth += sum(map(term.text.count, _OPENERS)) - sum(map(term.text.count, _CLOSERS))
    if run:
        yield run


def _is_linked(left: _Term, right: _Term, after: _Term | None, is_in_brackets: bool) -> bool:
    """Whether two neighbouring terms belong to one formula."""
    is_word = right.kind == "letters" and right.text.lower() in SHORT_WORDS
    if is_in_brackets and not is_word:
        return True
    if right.gap.strip() or "\n" in right.gap or {left.text, right.text} & {";", "&"}:
        return False
    if left.kind == "operator" or left.text[-1] in _SIGNS:
        return not (is_word and left.text in _DASHES and after and after.kind == "word")
    if right.kind == "operator":
        return not (right.text in _DASHES + ":" and left.text.lower() in SHORT_WORDS)
    if _WIDE_GAP.search(right.gap) or is_word or left.text.lower() in SHORT_WORDS:
        return False
    is_operand = after is not None and not after.gap.strip() and after.kind != "word"
    if right.kind == "letters":
        return bool(
            (left.kind == "math" and _TAKES_AN_OPERAND.search(left.text))
            or _DIFFERENTIAL.fullmatch(right.text)
            or (is_operand and right.text in "xX" and left.kind != "letters")
            or (is_operand and after and after.kind == "operator" and left.kind == "number")
        )
    if left.kind == "letters":
        return left.text in "xX" or (right.text[0] in _SIGNS and left.text not in "aeoyiu")
    if _BLANK.fullmatch(right.text):  # Between two operands, it awaits a sign.
        return is_operand and after is not None and after.kind in ("number", "math")
    return right.text != "?"


def _trimmed(run: list[_Term]) -> list[_Term]:
    """Drops the dashes and colons that only set a formula off from the words around it."""
    while run and run[-1].kind == "operator" and run[-1].text != "=":
        run = run[:-1]
    return run[1:] if run and run[0].text == ":" else run


def _is_math(run: list[_Term]) -> bool:
    if len(run) == 1:
        text = run[0].text
        is_prose = text in FUNCTIONS or _PART_OF_PROSE.fullmatch(text)
        return run[0].kind == "math" and not is_prose and bool(_SUBSTANCE.search(text))
    is_times = any(term.text in "xX" for term in run[1:-1])
    has_sign = is_times or any(term.kind in ("math", "operator") for term in run)
    operands = (term.text for term in run if term.text.lower() not in SHORT_WORDS)
    return has_sign and any(map(_SUBSTANCE.search, operands))


def _balanced(text: str, start: int, end: int) -> tuple[int, int]:
    """Leaves to the words a bracket that is theirs, as in "(use x = 2)"."""
    excess = sum(text.count(one, start, end) for one in _OPENERS)
    excess -= sum(text.count(one, start, end) for one in _CLOSERS)
    if excess < 0 and text[end - 1] == ")":
        return start, end - 1
    return start + (excess > 0 and text[start] == "(" and text.find(")", end) >= 0), end
