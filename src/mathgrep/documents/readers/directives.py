"""Sphinx's directives and roles, which reStructuredText and MyST Markdown share."""

import re
from collections.abc import Iterator, Mapping

from mathgrep.documents.readers.parts import Part, spanned
from mathgrep.documents.readers.structure.drafts import Reference

_SETTINGS = """
    highlight | raw | eval-rst | (md)?include | test(setup|cleanup) | toctree | contents | index
    | autosummary | bibliography | meta | (current)?module | tabularcolumns | sectnum
"""
CODE_DIRECTIVES = re.compile(
    rf"""
    code(-block|-cell)? | sourcecode | literalinclude | doctest | test(code|output) | i?python
    | jupyter-(execute|input|output) | nb(input|output) | plot | tikz | mermaid | uml | graphviz
    | (di)?graph | productionlist | {_SETTINGS}
    """,
    re.VERBOSE,
)
"""The directives that hold code, navigation or settings."""
UNTITLED = re.compile(
    r"figure.*|image|solution.*|only|ifconfig|div|container|grid|(rst-|css)?class|auto.+"
)
"""The directives whose argument is a file, a label or a class."""
NOTES = re.compile(r"attention|caution|danger|error|hint|important|note|seealso|tip|warning")
"""The directives whose argument is the start of their content, and no title."""
TABLES = ("table", "list-table", "csv-table")
OPTION = re.compile(r":(?P<name>[\w-]++):(?:\s|$)")

_REFERENCE = re.compile(r"(?:\w+:)?(?:(?P<label>(?:num|eq)?ref|eq)|doc|download|term)")
_TEXTUAL_CITATION = re.compile(r"(?:foot)?cite(?::?c?ts?)?")
_TARGET = re.compile(r"<([^<>]*+)>\Z")
_NUMBER = re.compile(r"%s|\{number\}")
_EQUATION = re.compile(r"\S(?:[^\n]++|\n(?![ \t]*+\n))*+")


def box_name(directive: str) -> str:
    """The box that a directive stands for: "lemma" for `prf:lemma`."""
    return directive.rpartition(":")[2].removesuffix("-start")


def is_listing(directive: str) -> bool:
    """Whether a directive that is not read would show something in its place."""
    return not re.fullmatch(f"{_SETTINGS} | toc", directive, re.VERBOSE)


def label_in(options: Mapping[str, str]) -> str | None:
    return options.get("label") or options.get("name") or None


def equations_in(text: str, line: int, *, split: bool = True) -> Iterator[tuple[str, int]]:
    """Yields each formula of a `math` directive with its line.

    With `split`, blank lines separate the formulas, unless the text holds an environment.
    """
    text, position = text.rstrip(), 0
    for source in _EQUATION.findall(text) if split and r"\begin" not in text else [text.lstrip()]:
        start = text.index(source, position)
        line += text.count("\n", position, start)
        if source:
            yield source, line
        line, position = line + source.count("\n"), start + len(source)


def reference_parts(role: str, text: str) -> list[Part] | None:
    """What a role shows that refers to something, or None if the role is of another kind."""
    if "cite" in role:
        # Only a citation that may be a part of its sentence would leave a hole.
        return [f"[{text}]"] if text and _TEXTUAL_CITATION.fullmatch(role) else []
    found = _REFERENCE.fullmatch(role)
    if not (found and text):
        return None
    caption, target = text, ""
    if captioned := _TARGET.search(text):
        caption, target = text[: captioned.start()].rstrip(), captioned[1]
    if not found["label"]:
        return [caption or target]
    if not (target and caption):
        return [Reference(target or text, True)]
    before, *rest = _NUMBER.split(caption, 1)
    if rest:
        return [before, Reference(target, False), *rest]
    return spanned("reference", [caption], target)
