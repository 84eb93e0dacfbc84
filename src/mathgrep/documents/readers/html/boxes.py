"""Recognises statements and boxes by their markup, and finds and reads their titles."""

import re
from typing import NamedTuple

from mathgrep.documents.kinds import KIND_OF_NAME, KIND_OF_WORD, PassageKind, kind_of_name
from mathgrep.documents.readers.html.elements import (
    NUMBER,
    classes_of,
    has_text,
    label_of,
    leading,
    parent_name,
)
from mathgrep.documents.readers.markup import Element, name_of
from mathgrep.documents.readers.structure.drafts import DraftBlock


def _kinds(**names: str) -> dict[str, PassageKind]:
    return {name: KIND_OF_WORD.get(kind, "text") for kind in names for name in names[kind].split()}


CLASSES = _kinds(
    theorem="theorem lemma proposition corollary conjecture theorem-like axiom-like math_theorem",
    definition="definition definition-like",
    proof="proof hiddenproof ltx_proof math_proof",
    example="example example-like",
    exercise="exercise exercise-like project-like",
    solution="solution solution-like",
    remark="""remark remark-like note warning tip hint callout-note callout-tip callout-warning
        callout-caution""",
    text="admonition answer aside-like assemblage-like callout exercisegroup ltx_theorem sidebar",
)
"""The classes of LaTeXML, Sphinx, MkDocs, Quarto, PreTeXt, Wikipedia and Stack Exchange."""
_GENERAL_CLASSES = ("theorem", "proof")
"""Quarto and Sphinx give one of these to every statement, beside the class of its own kind."""
_HOLDERS = frozenset(["article", "aside", "blockquote", "details", "div", "section"])
_TITLE_CLASSES = frozenset(
    """
    admonition-title callout-header heading ltx_title proof-title sidebar-title theorem-title title
    """.split()  # noqa: SIM905
)
_TITLE_NAMES = frozenset(["h2", "h3", "h4", "h5", "h6", "summary", "title", "head"])
_AROUND_A_TITLE = frozenset(["caption", "div", "header", "info", "p", "para", "problem"])
_TITLE_DEPTH = 3

NAMES = _kinds(
    theorem="rule theorem lemma proposition corollary",
    definition="definition def-item glossentry",
    proof="proof",
    example="example informalexample",
    exercise="exercise qandaentry question-wrap",
    solution="solution answer commentary",
    remark="remark warning tip caution important",
    text="note boxed-text sidebar statement",
)
"""The elements of CNXML, JATS, DocBook and TEI."""
TERMS = ("term", "glossterm")
_WORD_OF_NOTE = {
    "try": "Try It",
    "check-understanding": "Check Your Understanding",
    "checkpoint": "Checkpoint",
    "how-to": "How To",
    "howto": "How To",
    "how-to-notitle": "How To",
    "problem-solving": "Problem-Solving Strategy",
    "qa": "Q&A",
}
"""What OpenStax prints above a note of each class."""

_TITLE = re.compile(
    rf"""(?P<word>[^\W\d_]++)? \.?[ ]?
        (?P<number> {NUMBER}(?!\w) | (?<=[ ])[A-Z]{{1,4}}(?=$|[.:]|[ ]\() )?
        (?: $ | [ ]?[.:：] | (?=[ ]?\() | (?(word)(?(number)[ ]|(?!))|(?!)) )""",
    re.VERBOSE,
)


class Box(NamedTuple):
    kind: PassageKind
    word: str | None
    number: str | None
    title: Element | None


def html_box(element: Element, name: str, classes: list[str]) -> Box | None:
    if name not in _HOLDERS:
        return None
    marks = sorted(filter(CLASSES.__contains__, classes), key=_generality)
    kind = CLASSES[marks[0]] if marks else "text"
    if "ltx_theorem" in classes:
        kinds = (KIND_OF_NAME.get(mark.removeprefix("ltx_theorem_")) for mark in classes)
        kind = next((one for one in kinds if one and one not in ("heading", "caption")), "theorem")
    return Box(kind, None, None, None if marks == ["answer"] else title_in(element))


def _generality(mark: str) -> tuple[bool, int]:
    return CLASSES[mark] == "text", (mark in _GENERAL_CLASSES) + (mark == "proof")


def xml_box(element: Element, name: str, classes: list[str]) -> Box | None:
    """Returns None for an element that only wraps a part of the text around it."""
    if name == "exercise" and parent_name(element) == "example":
        return None
    kind, title = NAMES[name], title_in(element)
    word, number, _ = split_title(label_of(element))
    stated = element.get("type") or element.get("content-type") or ""
    if not word and stated.lower() in KIND_OF_WORD:
        word = stated.capitalize()
    kind = _kind_of_word(word) or kind
    if name == "note":
        word = next(filter(None, map(_WORD_OF_NOTE.get, classes)), word)
        if "cnxml" not in str(element.tag) and element.find("{*}para") is not None:
            kind = "remark"
        elif kind == "text" and not word and title is not None and _defines_a_term(element):
            return Box(kind_of_name(" ".join(title.itertext())) or "definition", None, None, title)
    if kind == "text" and not word and title is None and name in ("note", "statement"):
        return None
    is_printed = name in KIND_OF_WORD and kind in ("theorem", "proof", "example")
    return Box(kind, word or (name.capitalize() if is_printed else None), number, title)


def _defines_a_term(note: Element) -> bool:
    return any(not term.get("class") for term in note.iterfind("{*}para/{*}term"))


def title_in(box: Element, depth: int = _TITLE_DEPTH) -> Element | None:
    """The title is the first thing in a box that has words."""
    for child in leading(box):
        name, classes = name_of(child), classes_of(child)
        if name in ("label", "object-id") or not has_text(child):
            continue
        if name in _TITLE_NAMES or not _TITLE_CLASSES.isdisjoint(classes):
            return child
        if name in TERMS:
            return child if NAMES.get(name_of(box)) == "definition" else None
        is_around = name in _AROUND_A_TITLE or (name, name_of(box)) == ("exercise", "example")
        if is_around and depth and CLASSES.keys().isdisjoint(classes):
            return title_in(child, depth - 1)
        break
    return None


def split_title(title: str) -> tuple[str | None, str | None, str | None]:
    """The word, the number and the name in a title such as "Theorem 2.1 (Rolle)."."""
    found = _TITLE.match(title)
    word, number = (found["word"], found["number"]) if found else (None, None)
    if not (found and (number or (word and word.lower() in KIND_OF_WORD))):
        return None, None, title.rstrip(" .:") or None
    name = title[found.end() :].strip(" .:：")
    if name.startswith("(") and name.endswith(")"):
        name = name[1:-1].strip()
    return word, number, name or None


def interpret_title(block: DraftBlock) -> None:
    """Takes a block's word, number and kind from the title that has just been read as its name."""
    if block.word or not block.name:
        return
    block.word, number, block.name = split_title(block.name)
    block.number = number or block.number
    if block.kind != "solution" and (kind := _kind_of_word(block.word)):
        block.kind = kind
    elif block.kind in ("text", "remark") and block.name:
        block.kind = kind_of_name(block.name) or block.kind


def _kind_of_word(word: str | None) -> PassageKind | None:
    kind = KIND_OF_WORD.get(word.lower()) if word else None
    return None if kind == "caption" else kind
