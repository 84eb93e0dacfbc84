"""A worksheet: a teacher's exercises and those of books, with room to work and an answer key.

`sheet` holds it, with its texts in the Markdown that `wording` writes and reads. `stacking` and
`wrapping` lay its formulas out, `printing` gives them as MathML and LaTeX, and `latex` writes the
whole document.
"""

from mathgrep.exercises.worksheet.sheet import Problem, Room, Worksheet

__all__ = ["Problem", "Room", "Worksheet"]
