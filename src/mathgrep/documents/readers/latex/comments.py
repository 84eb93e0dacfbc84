"""Removes what TeX does not read as TeX: comments and verbatim text."""

import re

_UNREAD = re.compile(
    r"""%.*+
    | \\(?: (?P<kept> [\\%] | (?:url|href|path)\{[^{}\n]*+\} )
      | (?:verb\*?|lstinline(?:\[[^\[\]\n]*+\])?|mintinline\{\w*+\})
        (?: \{[^}\n]*+\}? | (?P<mark>[^a-zA-Z\s]) .*? (?:(?P=mark)|(?=\n)|\Z) )
      | begin[ ]*+\{
        (?P<name>(?:[BL]?[vV]erbatim|lstlisting|minted|comment|filecontents|alltt)\*?) \}
        (?s:.*?) (?:\\end[ ]*+\{(?P=name)\}|\Z)
      | (?<![^\n]\\) endinput (?![a-zA-Z]) (?s:.*) )""",
    re.VERBOSE,
)


def without_comments(text: str) -> str:
    """Removes comments and verbatim text, keeping line numbers.

    A shortened line ends in `%`, so that it is not mistaken for a blank line.
    """
    return _UNREAD.sub(_remainder, text)


def _remainder(match: re.Match[str]) -> str:
    if match["kept"]:
        return match[0]
    return "%" if match[0][0] == "%" else "%\n" * match[0].count("\n")
