"""Reads what stands within a sentence: stressed words, labels, references and citations."""

import re
from functools import partial

from mathgrep.documents.document import SpanRole
from mathgrep.documents.readers.latex.commands import OVERLAY
from mathgrep.documents.readers.latex.comments import CODE
from mathgrep.documents.readers.latex.cursor import Cursor, Handlers
from mathgrep.formula.notation.tables import each

_each = partial(each, prefix="\\")
_WITH_ARGUMENT: dict[str, SpanRole] = {
    **_each("emph textit textsl underline uline alert", "emphasis"),
    **_each("textbf", "strong"),
    **_each("texttt", "code"),
}
_SWITCHES: dict[str, SpanRole] = {
    **_each("em it sl itshape slshape", "emphasis"),
    **_each("bf bfseries", "strong"),
    **_each("tt ttfamily", "code"),
}
_CITATIONS = """cite citep citet citealp citealt citeauthor citeyear autocite parencite textcite
    footcite Cite Citep Citet Autocite Parencite Textcite"""
_FLAT_ARGUMENT = re.compile(r"\{([^{}\\%\s]*+)\}")
_MOST_SPANS = 16


class Phrases:
    def __init__(self, cursor: Cursor) -> None:
        self._cursor = cursor
        self._spans: list[tuple[int, SpanRole]] = []
        """The open spans, each with the number of braces that were open at its start."""
        self.handlers: Handlers = {
            r"\label": self._label,
            r"\eqref": self._equation,
            r"\hyperref": self._link,
            r"\url": self._address,
            **_each("ref pageref vref", partial(self._references, False)),
            **_each("cref Cref autoref nameref", partial(self._references, True)),
            **_each("crefrange Crefrange", self._range),
            **_each(_CITATIONS, self._citation),
            **_each("includegraphics epsfig epsfbox", partial(self._omitted, "figure")),
            **_each("lstinputlisting verbatiminput", partial(self._omitted, "code")),
            CODE: partial(self._omitted, "code"),
        }
        self.defaults: Handlers = {
            **{name: partial(self._styled, role) for name, role in _WITH_ARGUMENT.items()},
            **{name: partial(self._begin_span, role) for name, role in _SWITCHES.items()},
            **_each("subref labelcref cpageref", partial(self._references, False)),
            **_each("Autoref thref zcref prettyref fref Fref", partial(self._references, True)),
        }
        """The commands that an author may give another meaning."""

    def close_brace(self) -> None:
        cursor = self._cursor
        while self._spans and self._spans[-1][0] >= cursor.braces:
            cursor.passages.end_span(self._spans.pop()[1])
        cursor.braces = max(0, cursor.braces - 1)

    def _styled(self, role: SpanRole, target: str | None = None) -> None:
        self._cursor.source.take(OVERLAY)
        if self._cursor.source.accept("{"):
            self._cursor.braces += 1
            self._begin_span(role, target)

    def _begin_span(self, role: SpanRole, target: str | None = None) -> None:
        """The span lasts to the closing brace. A font set outside braces stresses nothing."""
        if self._cursor.braces and len(self._spans) < _MOST_SPANS:
            self._spans.append((self._cursor.braces, role))
            self._cursor.passages.begin_span(role, target)

    def _key(self) -> str:
        source = self._cursor.source
        if flat := source.take(_FLAT_ARGUMENT):
            return flat[1]
        source.accept("*")
        source.option()
        return self._cursor.key(source.argument())

    def _label(self) -> None:
        if label := self._key():
            self._cursor.label(label)

    def _reference(self, label: str, names_its_kind: bool) -> None:
        cursor = self._cursor
        if label and not cursor.drawings:
            cursor.passages.reference(label, cursor.source.line(), names_its_kind=names_its_kind)

    def _references(self, names_their_kinds: bool) -> None:
        key = self._key()
        for index, label in enumerate(key.split(",") if names_their_kinds else [key]):
            if index:
                self._cursor.words(", ")
            self._reference(label.strip(), names_their_kinds)

    def _range(self) -> None:
        self._reference(self._key(), True)
        self._cursor.words(" to ")
        self._reference(self._key(), False)

    def _equation(self) -> None:
        self._cursor.words("(")
        self._reference(self._key(), False)
        self._cursor.words(")")

    def _link(self) -> None:
        if label := self._cursor.source.option():
            self._styled("reference", self._cursor.key(label))

    def _address(self) -> None:
        with self._cursor.passages.span("code"):
            self._cursor.words(self._cursor.source.argument())

    def _citation(self) -> None:
        """A citation reads as its keys: `\\cite[see][p. 2]{Lang}` is "[see Lang, p. 2]"."""
        cursor, source = self._cursor, self._cursor.source
        source.accept("*")
        first, second = source.option(), source.option()
        before, after = (None, first) if second is None else (first, second)
        keys = (key.strip() for key in cursor.key(source.argument()).split(","))
        links = ", ".join(rf"\hyperref[{key}]{{{key}}}" for key in keys)
        cursor.push("[", f"{before} " if before else "", links, f", {after}" if after else "", "]")

    def _omitted(self, what: str) -> None:
        source = self._cursor.source
        source.accept("*")
        source.option()
        source.argument()
        self._cursor.passages.omitted(what)
