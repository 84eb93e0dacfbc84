"""Reports what stands within a line: stress, terms, code, references and pictures."""

import re
from functools import cached_property, partial
from itertools import islice

from mathgrep.documents.document import SpanRole
from mathgrep.documents.readers.html.elements import Visit, has_text, id_of, parent_name, words_of
from mathgrep.documents.readers.html.flow import Flow
from mathgrep.documents.readers.html.vocabulary import FORMULAS
from mathgrep.documents.readers.markup import Element, text_of

_STRESS: dict[SpanRole, str] = {
    "emphasis": "em i emph emphasis hi italic",
    "strong": "b strong bold",
    "term": "dfn firstterm glossterm term",
}
_STRESS_CLASSES: dict[SpanRole, str] = {
    "emphasis": "ltx_emph cmti-10 cmti-12",
    "strong": "ltx_font_bold cmbx-10 cmbx-12",
    "term": "terminology",
}
NAMES = {name: role for role, names in _STRESS.items() for name in names.split()}
CLASSES = {name: role for role, names in _STRESS_CLASSES.items() for name in names.split()}
LINKS = ("a", "link", "xref", "ref")
CODE = frozenset(["code", "kbd", "samp"])
LISTINGS = frozenset(["pre", "preformat", "programlisting", "screen", "ltx_listing"])
_HIDDEN = re.compile(r"display:\s*none")
_ICON_DEPTH = 2


class Inline:
    def __init__(self, root: Element, flow: Flow) -> None:
        self._root, self._flow, self._passages = root, flow, flow.passages
        self.describes_pictures = False
        """Whether pictures are all that an exercise or a solution has, so they need words."""

    def stress(self, element: Element, name: str, classes: list[str], line: int) -> Visit:
        role = next(filter(None, map(CLASSES.get, classes)), None) or NAMES[name]
        effect = element.get("effect") or element.get("role") or element.get("rend")
        is_bold_by_default = name == "emphasis" and "cnxml" in str(element.tag)
        if effect in ("bold", "strong") or (is_bold_by_default and not effect):
            role = "strong"
        if "no-emphasis" not in classes:  # Such a term is only an entry for the book's index.
            yield from self._span(role)

    def link(self, element: Element, name: str, classes: list[str], line: int) -> Visit:
        if not (target := _target(element)):
            return
        if name == "a" or has_text(element):
            yield from self._span("reference", target)
        elif target in self._figures:
            self._words("Figure", line, "reference", target)
        else:
            reference = partial(self._passages.reference, target, line, names_its_kind=True)
            self._flow.later(reference, adds_words=True)

    def picture(self, element: Element, name: str, classes: list[str], line: int) -> Visit:
        parent = element.getparent()
        if parent is None or parent_name(element) in ("alternatives", *FORMULAS):
            return
        holders = islice(element.iterancestors(), _ICON_DEPTH)
        if any(_HIDDEN.search(holder.get("style", "")) for holder in holders):
            return
        if self.describes_pictures:
            described = f" {element.get('alt') or parent.get('alt') or 'Figure'} "
            self._flow.later(partial(self._passages.words, described, line), adds_words=True)
        self._flow.later(partial(self._passages.omitted, "figure"))
        yield

    def code(self, element: Element, name: str, line: int) -> None:
        """Code in a line is read as words, in which no formula is looked for."""
        if name in CODE and element.get("display") != "block" and "\n" not in text_of(element):
            self._words(words_of(element), line, "code")
        else:
            self._flow.later(partial(self._passages.omitted, "code"))

    @cached_property
    def _figures(self) -> set[str | None]:
        """The figures without a stated number. One with no caption is in no passage."""
        figures = self._root.iter("{*}figure", "{*}media")
        return {id_of(figure) for figure in figures if not figure.findtext("{*}label")}

    def _span(self, role: SpanRole, target: str | None = None) -> Visit:
        self._flow.later(partial(self._passages.begin_span, role, target))
        yield
        self._flow.later(partial(self._passages.end_span, role))

    def _words(self, words: str, line: int, role: SpanRole, target: str | None = None) -> None:
        for _ in self._span(role, target):
            self._flow.later(partial(self._passages.words, words, line), adds_words=True)


def _target(link: Element) -> str | None:
    """The label that a link within the book or the site leads to."""
    if address := link.get("href") or link.get("target"):
        page, _, fragment = address.partition("#")
        return None if ":" in page or page.startswith("//") else fragment
    return link.get("target-id") or link.get("rid") or link.get("linkend") or link.get("document")
