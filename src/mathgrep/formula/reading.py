"""Parses a source in any notation into a `Formula`."""

import re
from collections.abc import Iterable
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from mathgrep.formula.faults import NOT_UNDERSTOOD, UNCLOSED_BRACKET, UNREADABLE, faults_in
from mathgrep.formula.layout import OPERAND_ENDS, Box, Role, Row
from mathgrep.formula.limits import MAX_LENGTH, UnreadableError
from mathgrep.formula.parsing.converter import command_markup
from mathgrep.formula.parsing.grammar import SYMBOLS, read_tree, symbols_tree
from mathgrep.formula.parsing.latex import latex_faults, portable, to_markup
from mathgrep.formula.parsing.lines import without_punctuation
from mathgrep.formula.parsing.mathml import mathml_faults, read_mathml, text_of
from mathgrep.formula.parsing.plain import (
    lacks_closing_bracket,
    plain_to_latex,
    typed_to_latex,
    with_closed_calls,
)
from mathgrep.formula.parsing.repairs import mark_wildcards
from mathgrep.formula.parsing.tokens import WILDCARD_MARK, token, tokens
from mathgrep.formula.printing.latex import to_latex
from mathgrep.formula.printing.mathml import to_mathml
from mathgrep.formula.tex import CLOSERS
from mathgrep.formula.tree import Kind, Node
from mathgrep.runtime.cancellation import checkpoint

Notation = Literal["latex", "mathml", "plain"]

_MAX_SYMBOLS = 20_000
"""The most symbols that are kept of a formula that could not be parsed."""
_UNWRITABLE = re.compile(f"[\0-\x08\x0b-\x1f\x7f\ud800-\udfff{WILDCARD_MARK}]")
_SYMBOL = re.compile(r"\\[a-zA-Z]+|\\.|[0-9]+|\S")
_MATH_ELEMENT = re.compile(r"(?:<\?xml[^>]*>\s*)?<(?:[\w.-]+:)?math[\s>/]")


class Formula(Struct, frozen=True, gc=False):
    """A parsed formula, with its source, its layout and its operator tree."""

    source: str
    notation: Notation
    layout: Row
    tree: Node
    code: bytes
    """The tree's code (see `Kind`), which is empty for an empty formula."""
    parsed: bool
    """False if the formula has an unknown command, or is kept only as a list of symbols."""
    is_query: bool = False
    """Whether it was read as a query, in which `?a` is a wildcard."""
    is_sound: bool = False
    """Whether the source is known to be LaTeX that needs neither expanding nor repairs."""

    @property
    def latex(self) -> str:
        """LaTeX that can be pasted anywhere. It is the source itself if that is portable."""
        if self.notation != "latex":
            return to_latex(self.layout)
        if self.tree.label == SYMBOLS:
            return self.source.strip()
        return portable(self.source, is_sound=self.is_sound) or to_latex(self.layout)

    @property
    def repairs(self) -> list[str]:
        """What had to be mended to read the formula, each as a clause that says how."""
        if self.tree.label == SYMBOLS:
            return [UNREADABLE]
        if self.notation == "mathml":
            found = [*mathml_faults(self.source)]
        else:
            found = [*latex_faults(_latex(self.source, self.notation, self.is_query))]
        if self.notation == "plain" and lacks_closing_bracket(self.source):
            found.append(UNCLOSED_BRACKET)
        found += faults_in(self.layout, self.tree)
        return list(dict.fromkeys(found)) if found or self.parsed else [NOT_UNDERSTOOD]

    @property
    def mathml(self) -> str:
        """A `<math>` element in MathML Core that is safe to put in a page."""
        return to_mathml(self.layout)


def parse(source: str, notation: Notation = "latex", *, wildcards: bool = False) -> Formula:
    """Parses a formula that has no delimiters around it. This never raises, whatever the input.

    With `wildcards`, `?a`, `\\qvar{name}` and a `?` where an operand belongs are wildcards.
    """
    return parse_all([(source, notation)], wildcards=wildcards)[0]


def parse_all(sources: Iterable[tuple[str, Notation]], *, wildcards: bool = False) -> list[Formula]:
    """Parses each source as `parse` does.

    Each step is taken for all the formulas before the next. That keeps the step's code and tables
    in the processor's caches, which saves a fifth of the time with a hundred formulas.
    """
    drafts = [_Draft(source, notation, wildcards) for source, notation in sources]
    for step in _convert, _lay_out, _build_tree, _encode:
        checkpoint()
        for draft in drafts:
            if draft.is_readable:
                try:
                    step(draft)
                except (UnreadableError, RecursionError):
                    draft.is_readable = False
    return [*map(_finished, drafts)]


class _Draft(Struct, gc=False):
    """A formula that is being parsed. Each step fills in some more of it."""

    source: str
    notation: Notation
    wildcards: bool
    is_readable: bool = True
    is_sound: bool = False
    markup: str = ""
    layout: Row = ()
    tree: Node = Node(Kind.SYMBOL, "")
    code: str = ""


def _convert(draft: _Draft) -> None:
    is_too_long, source = len(draft.source) > MAX_LENGTH, draft.source[:MAX_LENGTH]
    draft.source = source = source if source.isprintable() else _UNWRITABLE.sub(" ", source)
    if is_too_long:
        raise UnreadableError
    if draft.notation == "mathml":
        draft.markup = source
    elif draft.notation == "latex" and not draft.wildcards:
        draft.markup, draft.is_sound = to_markup(source)
    else:
        draft.markup, _ = to_markup(_latex(source, draft.notation, draft.wildcards))


def _lay_out(draft: _Draft) -> None:
    layout = read_mathml(draft.markup, is_converted=draft.notation != "mathml")
    layout = without_punctuation(_with_bare_wildcards(layout) if draft.wildcards else layout)
    draft.layout = with_closed_calls(layout) if draft.notation == "plain" else layout


def _build_tree(draft: _Draft) -> None:
    draft.tree = read_tree(draft.layout)


def _encode(draft: _Draft) -> None:
    draft.code = draft.tree.code


def _finished(draft: _Draft) -> Formula:
    source, notation = draft.source, draft.notation
    if not draft.is_readable:
        draft.layout = _symbols(text_of(source) if notation == "mathml" else source)
        draft.tree = symbols_tree(draft.layout)
        _encode(draft)
    code = draft.code.encode() if draft.layout else b""
    parsed = draft.is_readable and "merror" not in draft.markup
    return Formula(
        source, notation, draft.layout, draft.tree, code, parsed, draft.wildcards, draft.is_sound
    )


def read(text: str, *, wildcards: bool = False) -> Formula:
    """Parses one formula as a person types it, and detects which notation it is in."""
    text = text.strip()
    for opener, closer in CLOSERS.items():
        if text.startswith(opener) and text[len(opener) :].endswith(closer):
            return parse(text[len(opener) : -len(closer)], wildcards=wildcards)
    if _MATH_ELEMENT.match(text):
        return parse(text, "mathml", wildcards=wildcards)
    if re.search(r"[\\{}]", text):
        return parse(typed_to_latex(text), wildcards=wildcards)
    return parse(text, "plain", wildcards=wildcards)


def _latex(source: str, notation: Notation, wildcards: bool) -> str:
    latex = plain_to_latex(source) if notation == "plain" else source
    return mark_wildcards(latex) if wildcards else latex


def _with_bare_wildcards(row: Row) -> Row:
    """The layout with a nameless wildcard for each `?` that does not follow an operand."""
    boxes: list[Box] = []
    for box in row:
        if box.rows:
            box = replace(box, rows=tuple([_with_bare_wildcards(inner) for inner in box.rows]))
        elif box.text == "?" and box.role == Role.SYMBOL and _expects_operand(boxes):
            box = Box(Role.WILDCARD, Role.WILDCARD)
        boxes.append(box)
    return tuple(boxes)


def _expects_operand(boxes: list[Box]) -> bool:
    base = next((box for box in reversed(boxes) if box.role not in "_^"), None)
    return base is None or base.role not in OPERAND_ENDS


def _symbols(text: str) -> Row:
    """Lists the symbols of a source as one flat row, for a formula that could not be parsed."""
    boxes: list[Box] = []
    for symbol in _SYMBOL.findall(text)[:_MAX_SYMBOLS]:
        markup = command_markup(symbol) if symbol[0] == "\\" else None
        found = tokens(text_of(markup) if markup else symbol)
        boxes += [token(symbol) if box.rows else box for box in found if box.role != Role.INVISIBLE]
    return tuple(boxes)
