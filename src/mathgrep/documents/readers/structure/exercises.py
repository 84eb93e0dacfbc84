"""Makes one passage of each exercise, and links it to its instruction and its solution."""

import re
from collections.abc import Iterator
from copy import copy
from itertools import groupby, takewhile

from mathgrep.documents.document import LINE_BREAK
from mathgrep.documents.kinds import EXERCISE_HEADINGS, IMPERATIVES
from mathgrep.documents.readers.structure.drafts import Draft, DraftBlock

_WORD = re.compile(r"[^\W\d_]+")
_SENTENCE_START = re.compile(r"(?:^|[.,:;!?] )([^\W\d_]+)")
_EXPLAINING_BOXES = frozenset(["How To", "Problem-Solving Strategy"])
_WORDS_OF_GIVEN_DATA = frozenset(["use", "using", "given", "let", "consider", "suppose", "refer"])
_LONGEST_HEADING = 4
"""A heading of more words than this is about a subject, as "Problems with infinite sums" is."""


def gathered(drafts: list[Draft]) -> list[Draft]:
    _mark_listed_exercises(drafts)
    if not any(draft.blocks for draft in drafts):
        return drafts
    drafts = [one for block, run in groupby(drafts, _exercise) for one in _merged(block, list(run))]
    drafts = _with_whole_instructions(drafts)
    _link_instructions(drafts)
    _link_solutions(drafts)
    return drafts


def _mark_listed_exercises(drafts: list[Draft]) -> None:
    """Each numbered item of a list under a heading such as "Exercises" is an exercise.

    The steps in a box such as "How To" are not.
    """
    for section, run in groupby(drafts, lambda draft: draft.section):
        if not (section and _announces_exercises(section[-1])):
            continue
        block, depth = None, 0
        for draft in run:
            words = (one.word for one in draft.blocks if one.kind == "text" and one.word)
            if not draft.item or not _EXPLAINING_BOXES.isdisjoint(words):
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
    _keep_first_marker(whole, parts[1:])
    for part in parts[1:]:
        whole.absorb(part, _line_break(part))
    yield whole
    yield from filter(_is_solution, drafts)


def _keep_first_marker(first: Draft, others: list[Draft]) -> None:
    """In an exercise that opens with its part (a), that marker is text as those of the rest are."""
    item = first.item
    markers = (other.item for other in others if other.item and other.item.marker)
    if item and item.marker and any(one.depth == item.depth for one in markers):
        text = copy(first)
        first.parts, first.spans, first.length = [item.marker], [], len(item.marker)
        first.labels, first.item = [], None
        first.absorb(text, " ")


def _with_whole_instructions(drafts: list[Draft]) -> list[Draft]:
    """An instruction that its reader marked takes in the paragraphs of data that follow it."""
    kept: list[Draft] = []
    for draft in drafts:
        last = kept[-1] if kept else None
        if last and last.is_instruction and last.blocks == draft.blocks and draft.kind == "text":
            last.absorb(draft, _line_break(draft))
        else:
            kept.append(draft)
    return kept


def _line_break(part: Draft) -> str:
    return f"{LINE_BREAK}{part.item.marker} " if part.item and part.item.marker else LINE_BREAK


def _link_instructions(drafts: list[Draft]) -> None:
    """An instruction holds until the next heading, the next instruction or the end of its box.

    One that heads bare formulas is not meant for a later exercise that has a task of its own.
    """
    instruction, is_used, over_bare_formulas = None, False, None
    for draft in drafts:
        if instruction and draft.blocks[: len(instruction.blocks)] != instruction.blocks:
            instruction = None
        if _is_solution(draft):
            continue
        if draft.kind == "exercise":
            if instruction and _reaches(instruction, draft):
                over_bare_formulas = over_bare_formulas if _WORD.search(draft.text) else instruction
                is_own = over_bare_formulas is instruction and _has_own_task(draft, instruction)
                draft.instruction, is_used = None if is_own else instruction, True
        elif draft.kind == "text":
            # A list or a formula between an instruction and its exercises belongs to both.
            is_given = draft.item or not _WORD.search(draft.text)
            if not (instruction and (is_given or (instruction.is_instruction and not is_used))):
                instruction, is_used = draft, False
        elif draft.kind not in ("table", "caption"):
            instruction = None
    verdicts: dict[Draft, bool] = {}
    for draft in drafts:
        if candidate := draft.instruction:
            if candidate not in verdicts:
                verdicts[candidate] = _is_instruction(candidate)
            draft.instruction = candidate if verdicts[candidate] else None


def _has_own_task(exercise: Draft, instruction: Draft) -> bool:
    """Whether an exercise opens with its own imperative, and the instruction gives no data."""
    verb, words = _WORD.match(exercise.text.lower()), _WORD.findall(instruction.text.lower())
    has_formulas = not all(isinstance(part, str) for part in instruction.parts)
    if not verb or has_formulas or not _WORDS_OF_GIVEN_DATA.isdisjoint(words):
        return False
    return verb[0] in IMPERATIVES and verb[0] not in words


def _reaches(instruction: Draft, exercise: Draft) -> bool:
    """An exercise in a titled box, such as "Try It", stands apart from the text before the box."""
    boxes = exercise.blocks[len(instruction.blocks) : -1]
    return instruction.section == exercise.section and not any(b.word or b.name for b in boxes)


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
    for (is_solution, around), run in groupby(drafts, _place_of_solution):
        if not is_solution:
            before = list(run)
            continue
        solved, solution = around or (_solved(before[-1]) if before else None), list(run)
        for draft in reversed(before):
            if solved not in draft.blocks:
                break
            draft.solution = solution
        before = []


def _place_of_solution(draft: Draft) -> tuple[bool, DraftBlock | None]:
    return (True, _solved(draft)) if _is_solution(draft) else (False, None)


def _solved(draft: Draft) -> DraftBlock | None:
    """The exercise that a passage stands in, or else the example. A solution's own are left out."""
    around = list(takewhile(lambda block: block.kind != "solution", draft.blocks))
    kinds = ("exercise", "example")
    return next((block for kind in kinds for block in around if block.kind == kind), None)
