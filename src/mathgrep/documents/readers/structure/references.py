"""Chooses the words for references that have none of their own, such as `\\ref{lemma-NAK}`."""

import re
from functools import cache, lru_cache

from mathgrep.documents.document import Math
from mathgrep.documents.kinds import KIND_OF_NAME, KIND_OF_WORD
from mathgrep.documents.readers.structure.drafts import Draft, DraftBlock, Edge, Piece, Reference

_SEPARATOR = re.compile(r"[-:_.]")
_EQUATION = re.compile(r"(?:^|[-:_.])(?:eq|eqn|equation)[-:_.]", re.IGNORECASE)
_GENERATED = re.compile(r"\d(?:\d{4}|\d*[-_.]\d+[-_.]\d)|_\d\d_\d\d|^eip-")
"""A label that a program made up, which would tell a reader nothing."""


def resolve(drafts: list[Draft]) -> None:
    referring = [draft for draft in drafts if draft.has_references]
    if not referring:
        return
    targets: dict[str | None, DraftBlock | Math] = {}
    for draft in reversed(drafts):
        for block in draft.blocks:
            targets[block.label] = block
        if draft.labels and draft.item and (number := draft.item.marker.strip("().")).isalnum():
            item = DraftBlock("text", "item", number=number)
            targets |= {label: item for label in draft.labels if not _EQUATION.search(label)}
        for piece in draft.pieces:
            if type(piece) is Math and piece.label:
                targets[piece.label] = piece
    for draft in referring:
        draft.pieces = _resolved(draft.pieces, targets)


def _resolved(pieces: list[Piece], targets: dict[str | None, DraftBlock | Math]) -> list[Piece]:
    resolved: list[Piece] = []
    for piece in pieces:
        if type(piece) is Reference:
            words = words_for(piece, targets.get(piece.target))
            resolved += Edge("reference", True, piece.target), words, Edge("reference", False)
        else:
            resolved.append(piece)
    return resolved


def words_for(reference: Reference, target: DraftBlock | Math | None = None) -> str:
    """A reference reads as its target's number or, where the file states none, as its label."""
    label, is_generated = reference.target, _GENERATED.search(reference.target)
    if isinstance(target, Math) or (target is None and _EQUATION.search(label)):
        number = (target and target.number) or ("equation" if is_generated else label)
        return f"({number})" if reference.names_its_kind else number
    word, rest = _split(label)
    if target:
        word = target.word or word or ("section" if target.kind == "heading" else target.kind)
        name = target.name if target.name and "$" not in target.name else ""
        rest = target.number or (name if is_generated else rest)
    elif is_generated:
        word, rest = word or "reference", ""
    if reference.names_its_kind or not rest:
        return f"{word[:1].upper()}{word[1:]} {rest}".strip()
    return rest


@lru_cache(4096)
def _split(label: str) -> tuple[str, str]:
    """The word for the kind that a label such as `algebra-lemma-NAK` names, and what follows."""
    start = 0
    for separator in list(_SEPARATOR.finditer(label))[:3]:
        name = label[start : separator.start()].lower()
        if (kind := KIND_OF_NAME.get(name)) and (rest := label[separator.end() :]):
            return spelt_out(name, kind), rest
        start = separator.end()
    return "", label


@cache
def spelt_out(name: str, kind: str) -> str:
    """The whole word for a short name of a kind, such as "lem"."""
    if kind == "heading":
        return "chapter" if name.startswith("ch") else "section"
    if name in KIND_OF_WORD:
        return name
    words = (word for word, own in KIND_OF_WORD.items() if own == kind and word.startswith(name))
    return next(words, "table" if kind == "caption" else kind)
