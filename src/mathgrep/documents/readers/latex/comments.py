"""Removes what TeX does not read as TeX: comments, verbatim text and code."""

import re

CODE = r"\@code"
"""Stands, with an argument of spaces, where code was removed."""

_GROUP = r"\{(?:[^{}\n]++|\{(?:[^{}\n]++|\{[^{}\n]*+\})*+\})*+\}?"
_OPTIONS = r"(?:\[(?:[^\[\]{}\n]++|\{[^{}\n]*+\})*+\])?+"
_CODE_ENVIRONMENTS = """(?:[BL]|Save|sp|boxed)?[vV]erbatim(?:tab|Out)? lstlisting minted comment
    filecontents alltt tcblisting S(?:input|output|code) Code(?:Input|Output) luacode asy(?:def)?
    py(?:code|block|verbatim|console) sage(?:silent|block|verbatim|commandline)"""
_UNREAD = re.compile(
    rf"""%.*+
    | \\(?=[\\%behlmpsuvV])  # The first letters of the commands below, to pass others quickly.
      (?: (?P<kept> [\\%] | (?:url|href|path)\{{[^{{}}\n]*+\}} )
      | (?: (?:sp)?verb\*? | (?:lstinline|Verb\*?){_OPTIONS}
          | mint(?:inline)?{_OPTIONS}\{{[^{{}}\n]*+\}} )
        (?: {_GROUP} | (?!\}}(?:\s|%|\Z|\\)) (?P<mark>[^a-zA-Z\s]) .*? (?:(?P=mark)|(?=\n)|\Z) )
      | begin[ ]*+\{{ (?P<name>(?:{"|".join(_CODE_ENVIRONMENTS.split())})\*?) \}}
        (?s:.*?) (?:\\end[ ]*+\{{(?P=name)\}}|\Z)
      | (?<![^\n]\\) endinput (?![a-zA-Z]|[\s%]*+(?:\\fi\b|\\else\b|\}})) (?s:.*) )""",
    re.VERBOSE,
)
_SHORT_VERB = re.compile(
    rf"""\\(?:MakeShortVerb\*?|DefineShortVerb|lstMakeShortInline){_OPTIONS}\{{?\\?([|!"+@])\}}?
    ((?s:.*?)) (?=\\(?:DeleteShortVerb|UndefineShortVerb|lstDeleteShortInline)|\Z)""",
    re.VERBOSE,
)
_R_CODE = re.compile(
    rf"""^[ \t]*+<<(?P<options>.*)>>=.*+
        (?:\n(?![ \t]*+(?:@[ \t]*+(?:%|$)|@[ ]|<<.*>>=)).*+)*+ (?:\n[ \t]*+@.*+)?
    | \\Sexpr{_GROUP}""",
    re.VERBOSE | re.MULTILINE,
)
_CHILD = re.compile(r"""\bchild\s*+=\s*+["']([^"'{}]++)["']""")


def without_comments(text: str) -> str:
    """Removes comments and verbatim text, keeping line numbers.

    A shortened line ends in `%`, so that it is not mistaken for a blank line.
    """
    text = _UNREAD.sub(_remainder, text)
    return _SHORT_VERB.sub(_without_short_verbs, text) if "Short" in text else text


def without_code_chunks(text: str) -> str:
    """Removes the R code of Sweave and knitr, keeping line numbers. A computed value is a box."""
    return _R_CODE.sub(_chunk_remainder, text)


def _remainder(match: re.Match[str]) -> str:
    if match["kept"]:
        return match[0]
    if match[0][0] == "%":
        return "%"
    if match[0].startswith((r"\endinput", r"\begin")):
        is_code = match["name"] and not match["name"].startswith(("comment", "filecontents"))
        return (_mark("") if is_code else "") + "%\n" * match[0].count("\n")
    return _mark(match[0])


def _mark(code: str) -> str:
    """The mark is as wide as the code, if it can be, so that what follows keeps its column."""
    return f"{CODE}{{".ljust(len(code) - 1) + "}"


def _without_short_verbs(region: re.Match[str]) -> str:
    mark = re.escape(region[1])
    return re.sub(
        rf"(\\.)|{mark}[^{mark}\n]*+{mark}", lambda one: one[1] or _mark(one[0]), region[2]
    )


def _chunk_remainder(code: re.Match[str]) -> str:
    if code["options"] is None:
        return r"{\square}"
    child = _CHILD.search(code["options"])
    return (rf"\input{{{child[1]}}}" if child else _mark("")) + "%\n" * code[0].count("\n") + "%"
