"""Recognises statements that have no markup but their opening words: "Theorem 2.1 (Name)."."""

import re
from itertools import islice
from typing import NamedTuple

from mathgrep.documents.document import Math, Span
from mathgrep.documents.kinds import KIND_OF_WORD, PassageKind
from mathgrep.documents.readers.structure.drafts import FORMULA, Draft, DraftBlock
from mathgrep.documents.readers.structure.titles import as_title

_IDEOGRAPHIC = sorted((word for word in KIND_OF_WORD if word >= "\u3000"), key=len, reverse=True)
_WORD = re.compile(rf"{'|'.join(_IDEOGRAPHIC)}|[^\W\d_]+")
_AFTER_THE_WORD = re.compile(
    r"""
    (?: \.?[ ]? (?:№[ ]?|\#)?
        (?P<number> (?:[A-Z]\.?)? \d{1,4}+ (?:[.-]\d{1,4}+)*+ [a-z'′*]?(?!\w)
                  | [IVXA-F]{1,4}+(?=[.:]) ) )?
    (?: [ ](?:of|for|de|du|von|des)[ ][^.:]{1,60}? (?:\.\d+)*+ (?=[.:]) )?
    (?: [.:]?[ ]? [(\[（] (?P<name> (?:[^()\[\]（）]|\([^()]*\)|\[[^\[\]]*\]){4,200} ) [)\]）] )?
    (?P<stop> [ ]?[.:：。．—–](?!\d) | $ )?
    """,
    re.VERBOSE,
)
_END_OF_PROOF = re.compile(r"(?:[∎□■◻▯]|q\.?e\.?d\.?|证毕。?)$", re.IGNORECASE)
_BOXES = (r"\square", r"\blacksquare", r"\Box", r"\qed")
_LONGEST_PROOF = 200
"""The sign that ends a proof is looked for in this many passages."""


class Opener(NamedTuple):
    block: DraftBlock
    end: int
    """Where the opening words end in the passage's flat text."""


def recognise(drafts: list[Draft]) -> None:
    openers = {draft: opener for draft in drafts if (opener := _opener(draft))}
    for at, draft in enumerate(drafts if openers else ()):
        if opener := openers.get(draft):
            is_heading = draft.kind == "heading"
            is_all_title = is_heading or opener.end >= draft.length
            members = _extent(drafts, at, opener.block.kind, is_all_title, openers)
            depth = len(draft.blocks) - is_heading
            if is_heading:
                # A heading that is only the word, such as "Notation", is a section's title.
                if members[1:] and (opener.block.number or opener.block.name):
                    opener.block.label, draft.blocks[-1].label = draft.blocks[-1].label, None
            else:
                draft.spans.insert(0, Span("title", 0, opener.end))
                opener.block.label = draft.labels.pop(0) if draft.labels else None
            for one in members[is_heading:]:
                one.blocks = (*one.blocks[:depth], opener.block, *one.blocks[depth:])


def stated_by(title: str) -> DraftBlock | None:
    """The block that a box's title or a caption announces, as "Lemma 2: Name" does."""
    word = _WORD.match(title)
    if not (word and (kind := KIND_OF_WORD.get(word[0].lower()))):
        return None
    found = _AFTER_THE_WORD.match(title, word.end())
    assert found
    if found["stop"] is None and not (found["number"] or found["name"]):
        return None
    name = found["name"] or title[found.end() :].strip(" .:：-")
    return DraftBlock(kind, word[0], None, found["number"], name or None)


def _opener(draft: Draft) -> Opener | None:
    first = draft.parts[0]
    word = isinstance(first, str) and _WORD.match(first)
    kind = word and KIND_OF_WORD.get(word[0].lower())
    if not (word and kind) or word[0].islower() or not _may_open(draft, kind):
        return None
    text = draft.text
    found = _AFTER_THE_WORD.match(text, word.end())
    assert found
    end, name = found.end(), found.span("name")
    stressed = [s.end for s in draft.spans if not s.start and s.role in ("strong", "emphasis")]
    title_end = len(text) if draft.kind == "heading" else max(stressed, default=0)
    if title_end == len(text) and draft.kind != "heading" and text.endswith("."):
        title_end = 0  # The whole paragraph is stressed, which sets no title apart.
    is_marked_off = found["stop"] is not None or bool(found["number"] and found["name"])
    if title_end > end and (found["stop"] or found["number"]) and not found["name"]:
        name, end = (end, title_end), title_end  # As in "**Theorem 2: Name**".
    elif not (is_marked_off or word.end() <= title_end <= end):
        return None
    title = _with_formulas(draft, text, *name).strip(" .:：") if name[0] >= 0 else None
    return Opener(DraftBlock(kind, word[0], None, found["number"], title or None), end)


def _may_open(draft: Draft, kind: PassageKind) -> bool:
    """Within a statement that has markup, only its proof or its solution can open."""
    if draft.kind == "heading":
        return kind != "caption"
    if draft.kind in ("exercise", "example", "theorem"):
        has_title = any(span.role == "title" for span in draft.spans)
        return kind in ("proof", "solution") and not has_title
    return draft.kind == "text" and not draft.is_instruction


def _extent(
    drafts: list[Draft],
    at: int,
    kind: PassageKind,
    is_all_title: bool,
    openers: dict[Draft, Opener],
) -> list[Draft]:
    """A statement takes in the lists that follow it. A proof goes on to its closing sign.

    A theorem in italics goes on as long as the italics do.
    Under a heading, it takes in everything up to the next heading or statement.
    """
    opening, following = drafts[at], list[Draft]()
    around = opening.blocks[:-1] if opening.kind == "heading" else opening.blocks
    for position in range(at + 1, min(len(drafts), at + _LONGEST_PROOF)):
        draft = drafts[position]
        if draft in openers or draft.kind == "heading" or draft.blocks[: len(around)] != around:
            break
        following.append(draft)
    if opening.kind == "heading" or (kind == "solution" and around):
        return [opening, *following]
    members = [opening, *following]
    if kind == "proof" and (last := next(filter(_ends_a_proof, members), None)):
        return members[: members.index(last) + 1]
    depth, count = opening.item.depth if opening.item else 0, 1 + is_all_title
    for draft in islice(members, count, None):
        is_listed = draft.item and draft.item.depth > depth
        if not (is_listed or (kind == "theorem" and _is_italic(opening) and _is_italic(draft))):
            break
        count += 1
    return members[:count]


def _is_italic(draft: Draft) -> bool:
    """Whether most of the letters after its title are stressed."""
    text = draft.text
    start = max([span.end for span in draft.spans if span.role == "title"], default=0)
    stressed = "".join([text[s.start : s.end] for s in draft.spans if s.role == "emphasis"])
    return sum(map(str.isalpha, stressed)) > 0.7 * sum(map(str.isalpha, text[start:]))


def _ends_a_proof(draft: Draft) -> bool:
    last = draft.parts[-1]
    if isinstance(last, Math):
        return last.source.endswith(_BOXES)
    return bool(_END_OF_PROOF.search(last[-8:]))


def _with_formulas(draft: Draft, text: str, start: int, end: int) -> str:
    formulas = [part for part in draft.parts if isinstance(part, Math)]
    first, *rest = text[start:end].split(FORMULA)
    parts: list[str | Math] = [first]
    for formula, words in zip(formulas[text.count(FORMULA, 0, start) :], rest, strict=False):
        parts += formula, words
    return as_title(parts)
