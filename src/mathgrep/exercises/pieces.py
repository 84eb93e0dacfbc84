"""Cuts the text of an exercise into words, mathematics and blanks, and derives its formula."""

from collections.abc import Iterator

from mathgrep import formula
from mathgrep.documents.readers.delimiters import formulas_in
from mathgrep.exercises.exercise import Exercise, Piece
from mathgrep.search.bare import runs


def exercise_of(
    text: str, id: str = "", instruction: str | None = None, heading: str | None = None
) -> Exercise:
    """Reads a text as one exercise. It has no number before it."""
    pieces = pieces_of(text)
    formulas = [piece.formula for piece in pieces if piece.formula]
    main = max(formulas, key=lambda one: len(one.code), default=formula.parse(""))
    return Exercise(id, text, instruction, main.latex or None, heading, pieces, main)


def pieces_of(text: str) -> tuple[Piece, ...]:
    """The pieces of an exercise, an instruction or a heading."""
    pieces, done = list[Piece](), 0
    for span in formulas_in(text):
        found = formula.parse(span.source, span.notation)
        pieces.append(Piece("words", text[done : span.start]))
        pieces.append(Piece("math", text[span.start : span.end], found))
        done = span.end
    pieces += [Piece("words", text[done:])] if done else _bare(text)
    return tuple(piece for piece in pieces if piece.text)


def _bare(text: str) -> Iterator[Piece]:
    for at, (part, is_formula) in enumerate(runs(text)):
        yield Piece("words", " " * bool(at))
        yield Piece("math", part, formula.read(part)) if is_formula else Piece("words", part)
