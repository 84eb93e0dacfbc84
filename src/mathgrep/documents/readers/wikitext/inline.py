"""Turns a line of flattened wikitext into parts."""

import re
from collections.abc import Iterator

from mathgrep.documents.document import SpanRole
from mathgrep.documents.readers.parts import Label, Omitted, Part
from mathgrep.documents.readers.structure.drafts import Edge
from mathgrep.documents.readers.structure.openers import stated_by
from mathgrep.documents.readers.wikitext.formulas import BOLD, BOTH, ITALIC
from mathgrep.documents.readers.wikitext.marks import (
    CODE,
    GAP,
    LOST_LINE,
    MARK,
    STASHED,
    Aside,
    Box,
    Stash,
    unescaped,
)

_BREAKING_TAG = re.compile(rf"</?(?i:br|p|div|li|t[dhr]|d[dt]|blockquote)\b[^<>{STASHED}]*+>")
_ADDRESS = rf"(?:https?:|ftp:)?//[^\s\[\]<{STASHED}]++"
_EXTERNAL_LINK = re.compile(rf"\[{_ADDRESS} *+([^\[\]]*+)\]")
_UNSEEN = re.compile(
    rf"</?[a-zA-Z][a-z0-9]*+(?:[\s/][^<>{STASHED}]*+)?>|__[A-Z]++__|https?://[^\s<{STASHED}]++"
)
_MARKS = re.compile(rf"(''++|{STASHED}[0-9]++{STASHED}|{CODE})")


def parts_of(text: str, stash: Stash, *, bold_is_term: bool) -> Iterator[Part | Aside | Box]:
    text = _EXTERNAL_LINK.sub(r"\1", _BREAKING_TAG.sub(" ", text))
    pieces = _MARKS.split(_UNSEEN.sub(GAP, text))
    bold: SpanRole = "term" if bold_is_term and not _opens_with_title(pieces) else "strong"
    open_roles: list[SpanRole] = []
    for index, piece in enumerate(pieces):
        if index % 2 == 0:
            if words := piece.replace(GAP, "").replace(LOST_LINE, ""):
                yield unescaped(words) if "&" in words else words
        elif piece == CODE:
            yield Omitted("code")
        elif piece[0] == STASHED:
            yield stash[int(piece[1:-1])]
        else:
            roles: list[SpanRole] = [bold] if len(piece) >= BOLD else []
            if len(piece) == ITALIC or len(piece) >= BOTH:
                roles.append("emphasis")
            for role in roles:
                starts = role not in open_roles
                (open_roles.append if starts else open_roles.remove)(role)
                yield Edge(role, starts)
    yield from (Edge(role, False) for role in open_roles)  # Stress ends with its line.


def _opens_with_title(pieces: list[str]) -> bool:
    return not pieces[0].strip() and any(stated_by(words.strip()) for words in pieces[2:3])


def holds_content(text: str, stash: Stash) -> bool:
    """Whether a line has a formula, a note or a box, and so is more than code or a citation."""
    return any(not isinstance(stash[int(at)], Label | Edge) for at in MARK.findall(text))
