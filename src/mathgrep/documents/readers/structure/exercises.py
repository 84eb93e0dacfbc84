"""Makes one passage of each exercise, and links it to its instruction and its solution."""

import re
from collections.abc import Iterator
from itertools import groupby

from mathgrep.documents.document import LINE_BREAK
from mathgrep.documents.kinds import EXERCISE_HEADINGS, IMPERATIVES
from mathgrep.documents.readers.structure.drafts import Draft, DraftBlock

_WORD = re.compile(r"[^\W\d_]+")
_SENTENCE_START = re.compile(r"(?:^|[.,:;!?] )([^\W\d_]+)")
_LONGEST_HEADING = 4
"""A heading of more words than this is about a subject, as "Problems with infinite sums" is."""


def gathered(drafts: list[Draft]) -> list[Draft]:
    _mark_listed_exercises(drafts)
    if not any(draft.blocks for draft in drafts):
        return drafts
    drafts = [one for block, run in groupby(drafts, _exercise) for one in _merged(block, list(run))]
    _link_instructions(drafts)
    _link_solutions(drafts)
    return drafts


def _mark_listed_exercises(drafts: list[Draft]) -> None:
    """Each numbered item of a list under a heading such as "Exercises" is an exercise."""
    for section, run in groupby(drafts, lambda draft: draft.section):
        if not (section and _announces_exercises(section[-1])):
            continue
        block, depth = None, 0
        for draft in run:
            if not draft.item:
                block = None
            elif draft.item.depth == 1 and draft.item.marker and draft.kind == "text":
                number, depth = draft.item.marker.strip("().:"), len(draft.blocks)
                block = DraftBlock("exercise", number=number) if number.isalnum() else None
            if block:
                draft.blocks = (*draft.blocks[:depth], block, *draft.blocks[depth:])


def _announces_exercises(heading: str) -> bool:
    words = _WORD.findall(heading.lower())
    return 0 < len(words) <= _LONGEST_HEADING and words[-1] in EXERCISE_HEADINGS


def _exercise(draft: Draft) -> DraftBlock | None:
    return next((block for block in draft.blocks if block.kind == "exercise"), None)


def _is_solution(draft: Draft) -> bool:
    return any(block.kind == "solution" for block in draft.blocks)


def _merged(exercise: DraftBlock | None, drafts: list[Draft]) -> Iterator[Draft]:
    """The exercise's parts as one passage, and then the passages of their solutions."""
    parts = [draft for draft in drafts if not _is_solution(draft)]
    if not (exercise and parts):
        yield from drafts
        return
    whole, depth = parts[0], parts[0].blocks.index(exercise) + 1
    inner = dict.fromkeys(block.label for part in parts for block in part.blocks[depth:])
    whole.blocks = whole.blocks[:depth]
    whole.labels += filter(None, inner)
    for part in parts[1:]:
        marker = part.item.marker if part.item else ""
        whole.absorb(part, f"{LINE_BREAK}{marker} " if marker else LINE_BREAK)
    yield whole
    yield from filter(_is_solution, drafts)


def _link_instructions(drafts: list[Draft]) -> None:
    """An instruction holds until the next heading, the next instruction or the end of its box."""
    instruction = None
    for draft in drafts:
        if instruction and draft.blocks[: len(instruction.blocks)] != instruction.blocks:
            instruction = None
        if _is_solution(draft):
            continue
        if draft.kind == "exercise":
            draft.instruction = instruction
        elif draft.kind == "text":
            # A list or a formula between an instruction and its exercises belongs to both.
            if not (instruction and (draft.item or not _WORD.search(draft.text))):
                instruction = draft
        elif draft.kind not in ("table", "caption"):
            instruction = None
    verdicts: dict[Draft, bool] = {}
    for draft in drafts:
        if candidate := draft.instruction:
            if candidate not in verdicts:
                verdicts[candidate] = _is_instruction(candidate)
            draft.instruction = candidate if verdicts[candidate] else None


def _is_instruction(draft: Draft) -> bool:
    """The text before an exercise may only be the end of the lesson."""
    if draft.is_instruction or any(map(_announces_exercises, draft.section)):
        return True
    text = draft.text.lower()
    if not EXERCISE_HEADINGS.isdisjoint(_WORD.findall(text)):
        return True
    return not IMPERATIVES.isdisjoint(_SENTENCE_START.findall(text)) and ". " not in text


def _link_solutions(drafts: list[Draft]) -> None:
    """A solution belongs to the exercise or example that it stands in or directly after."""
    before: list[Draft] = []
    for is_solution, run in groupby(drafts, _is_solution):
        if not is_solution:
            before = list(run)
            continue
        solved = [block for last in before[-1:] for block in last.blocks if block.kind in _SOLVED]
        solution = list(run)
        for draft in reversed(before):
            if not solved or solved[-1] not in draft.blocks:
                break
            draft.solution = solution


_SOLVED = ("exercise", "example")
