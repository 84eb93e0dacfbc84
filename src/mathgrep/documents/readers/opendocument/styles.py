"""Looks up what OpenDocument's styles say of a paragraph, a span or a list."""

from collections.abc import Iterable, Iterator

from mathgrep.documents.document import SpanRole
from mathgrep.documents.readers import typography
from mathgrep.documents.readers.markers import BULLET, count_of, numeral
from mathgrep.documents.readers.markup import Element, name_of
from mathgrep.documents.readers.word.elements import attribute_of, child_of

_LONGEST_CHAIN = 10
_LONGEST_AFFIX = 30
_STRESSES: dict[SpanRole, tuple[str, tuple[str, ...]]] = {
    "strong": ("}font-weight", ("bold", "600", "700", "800", "900", "Strong_20_Emphasis")),
    "emphasis": ("}font-style", ("italic", "oblique", "Emphasis")),
}
"""The property of each stress, and the values and the names of styles that turn it on."""
_CODE_SPANS = ("Source_20_Text", "Source_Text", "Teletype")


class Styles:
    """The names of LibreOffice's own styles are stored in English, whatever it shows."""

    def __init__(self, roots: Iterable[Element]) -> None:
        self._styles: dict[str, Element] = {}
        self._levels: dict[tuple[str, str], Element] = {}
        for root in roots:
            for group in root.iterchildren("{*}styles", "{*}automatic-styles"):
                for style in group:
                    self._add(style)

    def names(self, element: Element) -> list[str]:
        """The name of an element's style, and the names of those that it extends."""
        names = [attribute_of(element, "}style-name")]
        while names[-1] in self._styles and len(names) < _LONGEST_CHAIN:
            names.append(attribute_of(self._styles[names[-1]], "}parent-style-name"))
        return names

    def roles_of(self, span: Element) -> list[SpanRole]:
        names = self.names(span)
        if any(name in _CODE_SPANS for name in names):
            return ["code"]
        return [
            role
            for role, (key, on) in _STRESSES.items()
            if next(self._values(names, key, on), "") in on
        ]

    def script_of(self, span: Element) -> str | None:
        """The mark for a span that is raised or lowered."""
        position = next(self._values(self.names(span), "}text-position", ()), "0")
        if position.startswith(("sub", "-")):
            return typography.LOWERED
        return None if position.startswith("0") else typography.RAISED

    def start(self, list_style: str, depth: int) -> int:
        level = self._levels.get((list_style, str(depth)))
        return 1 if level is None else count_of(attribute_of(level, "}start-value"), 1)

    def marker(self, list_style: str, depth: int, count: int) -> str:
        level = self._levels.get((list_style, str(depth)))
        if level is None or not name_of(level).endswith("number"):
            return BULLET
        first = attribute_of(level, "}num-format")
        prefix, suffix = (attribute_of(level, f"}}num-{end}") for end in ("prefix", "suffix"))
        number = numeral(count, first) if first else ""
        return f"{prefix[:_LONGEST_AFFIX]}{number}{suffix[:_LONGEST_AFFIX]}".strip()

    def _add(self, style: Element) -> None:
        name = attribute_of(style, "}name")
        if name_of(style) == "list-style":
            self._levels |= {(name, attribute_of(one, "}level")): one for one in style}
        elif name and name_of(style) == "style":
            self._styles[name] = style

    def _values(self, names: list[str], key: str, on: tuple[str, ...]) -> Iterator[str]:
        for name in names:
            style = self._styles.get(name)
            properties = None if style is None else child_of(style, "text-properties")
            if properties is not None and (value := attribute_of(properties, key)):
                yield value
            elif name in on:
                yield name
