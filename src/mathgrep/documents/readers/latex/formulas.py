"""Finds where a formula ends, which may be within one of the author's macros."""

import re

from mathgrep.formula.tex import COMMAND, Macros, Source

INTERRUPTIONS = (r"\intertext", r"\shortintertext")

_TOKEN = re.compile(rf"{COMMAND.pattern}|[{{}}$]|\n[ \t]*+\n", re.DOTALL)
_LOOK_AHEAD = 4_000
"""A blank line ends a formula, as in TeX, unless the closer follows within this many characters."""


def read_formula(opener: str, closer: str, source: Source, macros: Macros) -> tuple[str, str]:
    """Reads up to the closer or an `\\intertext`. Returns the text and whichever ended it."""
    taken: list[str] = []
    braces = nested = 0
    while token := source.scan(_TOKEN, taken):
        name = macros.name_at(token, source)
        if name == "$" and closer == "$$" and source.text.startswith("$", source.position):
            name, source.position = "$$", source.position + 1
        # A dollar within braces belongs to a nested formula in `\text`.
        if name == closer and not nested and (braces <= 0 or closer != "$"):
            break
        if name in INTERRUPTIONS and not braces:
            return "".join(taken), name
        if name == r"\end{document}" or (name[0] == "\n" and not _closes_soon(closer, source)):
            break
        macro = macros.known.get(name)
        if macro and braces <= 0 and _closes(macro.body, opener, closer, macros):
            macros.use(name, macro, source)
            continue
        braces += (name == "{") - (name == "}")
        if opener.startswith(r"\begin"):
            nested += (name == opener) - (name == closer)
        taken.append(name)
    return "".join(taken), closer


def _closes_soon(closer: str, source: Source) -> bool:
    here = source.position
    return closer[0] != "$" and source.text.find(closer, here, here + _LOOK_AHEAD) >= 0


def _closes(body: str, opener: str, closer: str, macros: Macros) -> bool:
    if alias := macros.known.get(body.strip()):
        body = alias.body
    if opener == closer:
        return (body.count(closer) - body.count("\\" + closer)) % 2 == 1
    return body.count(closer) > body.count(opener)
