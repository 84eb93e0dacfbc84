"""Sphinx's directives, which reStructuredText and MyST Markdown share."""

import re
from collections.abc import Iterator

CODE_DIRECTIVES = re.compile(
    r"""
    code(-block|-cell)? | sourcecode | highlight | raw | eval-rst | (literal|md)?include
    | doctest | test(code|output|setup|cleanup) | i?python | jupyter-(execute|input|output)
    | nb(input|output) | plot | tikz | mermaid | uml | graphviz | (di)?graph | productionlist
    | toctree | contents | index | autosummary | bibliography | meta | (current)?module
    | tabularcolumns | sectnum
    """,
    re.VERBOSE,
)
"""The directives that hold code, navigation or settings."""
UNTITLED = re.compile(
    r"figure.*|image|(exercise|solution).*|only|ifconfig|div|container|grid|(rst-|css)?class|auto.+"
)
"""The directives whose argument is a file, a label or a class."""
OPTION = re.compile(r":[\w-]++:(?:\s|$)")

_EQUATION = re.compile(r"\S(?:[^\n]++|\n(?![ \t]*+\n))*+")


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
