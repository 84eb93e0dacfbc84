"""Turns the running text of reStructuredText into words and formulas."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from mathgrep.documents.document import Math, SpanRole
from mathgrep.documents.readers.delimiters import formulas_in
from mathgrep.documents.readers.directives import reference_parts
from mathgrep.documents.readers.parts import Part, spanned
from mathgrep.documents.readers.standard_tex import is_self_contained
from mathgrep.documents.readers.structure.drafts import Edge

_ROLE = r"[a-zA-Z] [\w.+-]{0,40}+ (?: :[a-zA-Z][\w.+-]{0,40}+ ){0,3}+"
_QUOTED = re.compile(
    rf"""
    \\[\\`] | `` (?P<literal> (?: [^`]++ | `(?!`) )++ ) ``
    | (?: : (?P<role> {_ROLE} ) : | (?<![\w`]) (?=`\S) ) ` (?P<text> (?: [^`\\]++ | \\. )++ ) `
      (?: (?P<link> __? ) | : (?P<suffix> {_ROLE} ) : (?!`) )?
    """,
    re.VERBOSE | re.DOTALL,
)
_MARKUP = re.compile(
    r"""
    \\ (?: \s | (?P<escaped> . ) )
    | (?<!\w) \| (?P<substitution> [^|\s] [^|]*+ ) (?<!\s) \| _{0,2} (?!\w)
    | \[ [\w#*.-]++ \] _ (?!\w)                            # A footnote or a citation.
    | (?P<stars> (?<![\w*]) \*{1,2}+ (?!\s) | (?<=[^\s*]) \*{1,2}+ (?!\w) | \A \*{1,2}+ (?!\S) )
    | (?<=[^\W_]) __?+ (?!\w) | (?<!\w) _ \Z               # A link, or a target in the text.
    """,
    re.VERBOSE,
)
_TARGET = re.compile(r"(?<!\S)<[^<>]*+>\Z")
_SPANS: dict[str, SpanRole] = {
    "dfn": "term",
    "emphasis": "emphasis",
    "strong": "strong",
    "code": "code",
    "literal": "code",
}
_COMMAND = re.compile(r"\\[a-zA-Z]{2}")
_SCRIPT = re.compile(r"[\w)}]\^[\w{\\]|\w_\{")


class Inlines:
    """Reads running text by the roles and substitutions that a document has declared."""

    def __init__(self, source: str) -> None:
        self.roles = {"raw-latex": "raw"}
        """Maps each role that the document declares to its base. "" is the default role."""
        self.substitutions: dict[str, list[Part]] = {}
        self._stressed = False
        # A Sphinx project may make `math` the default role in its conf.py, which is not read.
        if any(_is_tex(one["text"]) for one in _QUOTED.finditer(source) if _has_no_role(one)):
            self.roles[""] = "math"

    def parts(self, text: str, line: int) -> Iterator[Part]:
        position, self._stressed = 0, False
        for quoted in _QUOTED.finditer(text):
            if quoted["literal"] or quoted["text"]:
                yield from self._plain(text[position : quoted.start()], line)
                line += text.count("\n", position, quoted.start())
                yield from self._quoted(quoted, line)
                line, position = line + quoted[0].count("\n"), quoted.end()
        yield from self._plain(text[position:], line)

    def _quoted(self, quoted: re.Match[str], line: int) -> Iterator[Part]:
        text, name = quoted["text"], (quoted["role"] or quoted["suffix"] or "").lower()
        role = "link" if quoted["link"] else self.roles.get(name, name)
        if quoted["literal"]:
            yield from spanned("code", [quoted["literal"]])
        elif role == "math" or (not role and _SCRIPT.search(text) and is_self_contained(text)):
            yield Math(text, line=line)
        elif role == "raw":
            yield from raw_formulas(text, line)
        elif (shown := reference_parts(role, text)) is not None:
            yield from shown
        elif (caption := _TARGET.sub("", text)) != text:
            yield caption.rstrip()
        elif role in _SPANS:
            yield from spanned(_SPANS[role], [text])
        else:
            yield text.rpartition(".")[2] if text.startswith("~") else text

    def _plain(self, text: str, line: int) -> Iterator[Part]:
        """Reads text outside backquotes. Extensions of Sphinx let it hold formulas in dollars."""
        position = 0
        for span in formulas_in(text):
            if not text.startswith((r"\(", r"\["), span.start):  # Those are escaped brackets.
                yield from self._words(text[position : span.start], line)
                line += text.count("\n", position, span.start)
                yield Math(span.source, span.notation, line, display=span.display)
                line, position = line + text.count("\n", span.start, span.end), span.end
        yield from self._words(text[position:], line)

    def _words(self, text: str, line: int) -> Iterator[Part]:
        position = 0
        for markup in _MARKUP.finditer(text):
            yield text[position : markup.start()] + (markup["escaped"] or "")
            line += text.count("\n", position, markup.end())
            position = markup.end()
            if name := markup["substitution"]:
                for part in self.substitutions.get(name, [name]):
                    yield replace(part, line=line) if isinstance(part, Math) else part
            elif stars := markup["stars"]:
                is_free = text[markup.end() : markup.end() + 1].isspace()
                if is_free and not self._stressed and not markup.start():
                    yield stars  # It multiplies.
                elif self._stressed or not is_free:
                    self._stressed = not self._stressed
                    yield Edge("strong" if stars == "**" else "emphasis", self._stressed)
        yield text[position:]


def raw_formulas(text: str, line: int) -> Iterator[Math]:
    """Yields the formulas in LaTeX or HTML that is passed to the output as it is."""
    position = 0
    for span in formulas_in(text):
        line, position = line + text.count("\n", position, span.start), span.start
        yield Math(span.source, span.notation, line, display=span.display)


def _has_no_role(quoted: re.Match[str]) -> bool:
    return bool(quoted["text"]) and not (quoted["role"] or quoted["suffix"] or quoted["link"])


def _is_tex(text: str) -> bool:
    return "\n\n" not in text and bool(_COMMAND.search(text)) and is_self_contained(text)
