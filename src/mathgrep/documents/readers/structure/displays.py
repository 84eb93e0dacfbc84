"""Joins a display with the sentence that introduces it, and with the clause that follows it."""

import re

from mathgrep.documents.document import Math
from mathgrep.documents.readers.structure.drafts import Draft

_CONTINUES = re.compile(r"[,;]|(?:Where|Here)\b(?! (?:is|are|we)\b)|其中|式中|这里|ここで|여기서")
"""A clause also continues a display if it begins with a small letter."""


def joined(drafts: list[Draft]) -> list[Draft]:
    kept: list[Draft] = []
    for draft in drafts:
        if kept and _belongs_to(kept[-1], draft):
            kept[-1].absorb(draft, " ")
        else:
            kept.append(draft)
    return kept


def _belongs_to(before: Draft, draft: Draft) -> bool:
    first = draft.parts[0]
    if isinstance(first, Math):
        continues = first.display
    else:
        continues = _ends_in_display(before) and bool(first[0].islower() or _CONTINUES.match(first))
    return (
        continues
        and (before.blocks, before.section, before.cell)
        == (draft.blocks, draft.section, draft.cell)
        and draft.kind not in ("heading", "table")
        and not (draft.item and draft.item.marker)
        and (before.item is None or draft.item is not None or not _ends_a_sentence(before))
        and _is_short(before)
    )


def _ends_in_display(draft: Draft) -> bool:
    last = draft.parts[-1]
    if isinstance(last, str) and len(draft.parts) > 1 and last.strip() in (",", ";", "，"):
        last = draft.parts[-2]
    return isinstance(last, Math) and last.display


def _ends_a_sentence(draft: Draft) -> bool:
    return isinstance(last := draft.parts[-1], str) and last.endswith((".", "。"))


_MOST_PARTS = 60


def _is_short(draft: Draft) -> bool:
    """A sheet of formulas with no words between them must not become one endless passage."""
    return len(draft.parts) < _MOST_PARTS or not _ends_in_display(draft)
