"""Writes results as short texts, since an assistant pays for each word that it reads."""

from collections.abc import Iterable, Iterator

import msgspec

import mathgrep
from mathgrep.search.located import Located
from mathgrep.search.showing import Shown, ShownPassage

LONGEST_REPLY = 40_000
"""Once a reply has this many characters, no further hit or neighbouring passage is added."""
LONGEST_PASSAGE = 10_000
"""A search cuts off a text that is longer than this. `show` gives all of it."""

_FROM_A_PDF = "Formulas in PDFs are read from the printed page, and may have errors."
_VERDICTS = {True: "yes", False: "no", None: "unknown"}


def for_hits(hits: mathgrep.Hits, offset: int, wanted: int) -> str:
    given: dict[str, int] = {}
    ranked = enumerate(hits, offset + 1)
    entries = _fitting((_lines(_hit(hit, rank, given)) for rank, hit in ranked), LONGEST_REPLY)
    last = offset + len(entries)
    count = f"Hits {offset + 1} to {last}" if entries else "No hits"
    if hits.total:
        count += f" of {hits.total}" if entries else f" after the first {hits.total}"
    has_more = len(entries) < len(hits) or (len(hits) == wanted and last != hits.total)
    query = hits.query
    read = [" ".join(query.words), *(f"${one.latex}$" for one in query.formulas)]
    opening = f"{count} for: {' '.join(filter(None, read))}"
    closing = [f"For more, set offset to {last}."] if has_more else []
    caution = [_FROM_A_PDF] if any(hit.box for hit in hits[: len(entries)]) else []
    return "\n\n".join([_lines([opening, *hits.notices, *caution]), *entries, *closing])


def for_passages(shown: Shown) -> str:
    def entry(passage: ShownPassage) -> str:
        return f"[{passage.id}] {passage.text}"

    before = _fitting(map(entry, reversed(shown.before)), LONGEST_REPLY // 2)[::-1]
    after = _fitting(map(entry, shown.after), LONGEST_REPLY // 2)
    entries = [*before, entry(shown), *after]
    # An exercise's instruction and solution are added unless they stand beside it anyway.
    beside = "\n\n".join(one.text for one in (*shown.before, *shown.after))
    for name, text in ("Instruction", shown.instruction), ("Solution", shown.solution):
        if text and text not in beside:
            entries.append(f"{name}: {text}")
    if left_out := len(shown.before) + len(shown.after) - len(before) - len(after):
        entries.append(f"The {left_out} farthest passages are left out, for length.")
    return "\n\n".join([_lines(_citation(shown)), *entries])


def for_comparison(found: mathgrep.Comparison) -> str:
    first, second = (side.formula.latex for side in found.sides)
    return _lines(
        [
            f"Read as: ${first}$ and ${second}$",
            *found.repairs,
            f"Identical: {_VERDICTS[found.identical]}",
            f"Same form: {_VERDICTS[found.same_form]}",
            f"Equivalent: {_VERDICTS[found.equivalent]}. {found.reason}",
        ]
    )


def _hit(hit: mathgrep.Hit, rank: int, given: dict[str, int]) -> Iterator[str]:
    """`given` has the rank at which each passage's text was given, so that none is repeated."""
    yield f"{rank}. [{hit.id}] score {hit.score:.2f}"
    yield from _citation(hit)
    text, is_formula = hit.text, hit.by in ("formula", "occurrence")
    if is_formula and hit.latex and text.strip("$") != hit.latex:
        yield f"Formula: ${_cut(hit.latex)}$"
    if hit.by == "formula" and hit.count > 1:
        yield f"Occurrences: {hit.count}"
    if hit.bindings:
        yield "Where: " + ", ".join(f"?{name} = ${one}$" for name, one in hit.bindings.items())
    if instruction := hit.instruction:
        yield f"Instruction: {_cut(instruction)}"
    first = given.setdefault(text, rank)
    yield _cut(text) if first == rank else f"The text is that of hit {first}."
    if hit.solution:
        yield "It has a solution, which `show` gives."


def _citation(found: Located) -> Iterator[str]:
    place = ":".join(filter(None, [found.path or found.document, found.position]))
    yield "Cite: " + " ".join(filter(None, [place, found.link]))
    trail = dict.fromkeys([found.title, *found.section, found.statement])
    marks = [found.number and f"number {found.number}", found.label and f"label {found.label}"]
    if within := "; ".join(filter(None, [" > ".join(filter(None, trail)), *marks])):
        yield f"In: {within}"
    if found.fields:
        yield f"Fields: {_cut(msgspec.json.encode(found.fields).decode())}"


def _cut(text: str) -> str:
    if len(text) <= LONGEST_PASSAGE:
        return text
    return f"{text[:LONGEST_PASSAGE]} [cut off; `show` gives all {len(text):,} characters]"


def _fitting(entries: Iterable[str], room: int) -> list[str]:
    """The first entries, up to the one that fills the room. The rest are never made."""
    taken = []
    for entry in entries:
        taken.append(entry)
        if (room := room - len(entry)) <= 0:
            break
    return taken


def _lines(lines: Iterable[str]) -> str:
    return "\n".join(lines)
