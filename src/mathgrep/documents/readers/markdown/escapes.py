"""Undoes what an author adds to a formula for the sake of Markdown or bookdown.

Some sites pass a formula through Markdown before they typeset it, and others do not. A file does
not say which, so an escape is undone only where it would make no sense as TeX.
"""

import re

from mathgrep.documents.readers.standard_tex import is_self_contained

_MAY_BE_ESCAPED = re.compile(r"\\[\\_*<\[\]+^#@]")
_BOOKDOWN_LABEL = re.compile(r"\(\\{1,2}#(eq:[\w/.:-]++)\)")
_BOOKDOWN_REFERENCE = re.compile(r"\\@ref\(([\w/.:-]++)\)")
_BACKSLASHES = re.compile(r"(\\++)([a-zA-Z]++|.?)", re.DOTALL)
_SIZED_BRACE = re.compile(r"\\(?:left|right|[bB]igg?[lr]?)\\\\[{}]")
_ESCAPE = re.compile(
    r"""
    \\(?:text[a-z]*+|mbox) \s*+ \{ [^{}]*+ \}          # In text, an escape is TeX's own.
    | \\ (?P<sign> [*<\[\]+^] )
    | \\ (?: [a-zA-Z]++ | [^_] )
    | (?: [a-zA-Z]{3,}+ | [a-zA-Z]{2} (?=\\_[a-zA-Z]{2}) | [a-zA-Z] (?=\\_[a-zA-Z]{3}) )
      (?: \\_ [a-zA-Z\d]++ )++                         # A name in code, such as `n\_samples`.
    | [a-zA-Z]++
    | (?<=[^\s_(\[{,=+-]) \\ (?P<subscript> _ ) (?= [^\W_] | [{+-] | \\[a-zA-Z*] )
    """,
    re.VERBOSE,
)


def unescaped(source: str) -> str:
    """Returns the TeX that is meant by a formula in Markdown's running text."""
    if not _MAY_BE_ESCAPED.search(source):
        return source
    source = _BOOKDOWN_LABEL.sub(r"\\label{\1}", source)
    source = _BOOKDOWN_REFERENCE.sub(r"\\ref{\1}", source)
    if r"\\" in source:
        source = _undoubled(source)
    return _ESCAPE.sub(lambda found: found["sign"] or found["subscript"] or found[0], source)


def _undoubled(source: str) -> str:
    """Halves the backslashes that were doubled, and keeps those that break a line."""
    runs = [(len(backslashes), after) for backslashes, after in _BACKSLASHES.findall(source)]
    doubled = set(",;!_")  # No line begins with one of these.
    if {(2, "{"), (2, "}")} <= set(runs) or _SIZED_BRACE.search(source):
        doubled.update("{}")
    if r"\begin" not in source and "\n" not in source:
        doubled.update("|%#$")
    names = [(count, after) for count, after in runs if after.isalpha()]
    if all(count % 2 == 0 for count, _ in names) and any(
        is_self_contained(f"\\{name}") for _, name in names
    ):
        doubled.update(name for _, name in names)

    def halved(run: re.Match[str]) -> str:
        count = len(run[1])
        is_doubled = count in (4, 5) or (count % 2 == 0 and run[2] in doubled)
        return run[0][count // 2 :] if is_doubled else run[0]

    return _BACKSLASHES.sub(halved, source)
