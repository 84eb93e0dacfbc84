"""What a result tells of the structure around a passage or a formula."""

from typing import NamedTuple

from mathgrep.display.markdown import with_latex
from mathgrep.documents.document import Box, Math, Passage
from mathgrep.documents.kinds import PassageKind


class Structure(NamedTuple):
    kind: PassageKind
    section: list[str]
    name: str | None
    label: str | None
    number: str | None
    display: bool | None
    page: int | None
    box: Box | None


def structure_of(passage: Passage, math: Math | None, asked: str | None = None) -> Structure:
    """`math` is a formula of the passage. `asked` is the label that led here, if one did."""
    blocks = passage.blocks[::-1]
    blocks = tuple(one for one in blocks if asked and one.label == asked) + blocks
    name = next((one.name for one in blocks if one.name), None)
    owner = next((one for one in blocks if one.label or one.number), None)
    label, number = (owner.label, owner.number) if owner else (None, None)
    if math and (math.label or math.number):
        label, number = math.label or label, math.number
    return Structure(
        passage.kind,
        list(map(with_latex, passage.section)),
        name and with_latex(name),
        asked or label or next(iter(passage.labels), None),
        number,
        math.display if math else None,
        (math.page if math else None) or passage.page,
        math.box if math else None,
    )


def statement_of(passage: Passage) -> str | None:
    """The title of the statement or box that a passage stands in, as in "Lemma 2.1 (Name)"."""
    titles = []
    for block in passage.blocks:
        word = block.word or ("" if block.kind == "text" else block.kind.capitalize())
        opening = " ".join(filter(None, [word, block.number]))
        name = with_latex(block.name or "")
        if block.kind != "heading":
            titles.append(f"{opening} ({name})" if opening and name else opening or name)
    return ", ".join(filter(None, titles)) or None
