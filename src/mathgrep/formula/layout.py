"""The layout: a formula as it is seen, cleaned of everything that is only spelling.

Every notation is read into this, the operator tree is read from it, and the printers write it.
A row is flat: braces and `<mrow>` leave no trace, and a script is a box that follows its base.
"""

from typing import Final

from msgspec import Struct


class Role:
    """What a box does in its row. Each is one character, so that a row can be matched as a string.

    This is no `Enum` because members of one are slow to look up, and the parser does little else.
    """

    LETTER: Final = "α"
    NUMBER: Final = "0"
    SYMBOL: Final = "∞"
    DIFFERENTIAL: Final = "ⅆ"
    WORD: Final = '"'
    WILDCARD: Final = "?"
    FUNCTION: Final = "ƒ"
    LARGE: Final = "∑"
    """A large operator, or a name that takes limits as one does."""
    INFIX: Final = "×"
    SIGN: Final = "±"
    PREFIX: Final = "¬"
    RADICAL: Final = "√"
    """A root sign with no bar over its operand."""
    POSTFIX: Final = "!"
    QUANTIFIER: Final = "∀"
    CONNECTIVE: Final = "&"
    """Words that stand between statements: if, and, for all."""

    SUB: Final = "_"
    SUP: Final = "^"
    PRE_SUB: Final = "⌞"
    PRE_SUP: Final = "⌜"
    SCHEMA: Final = "½"
    """A fraction, root, binomial or accent: its text is its label in the tree."""
    FENCE: Final = "○"
    """Brackets and what they hold. Its text is the two brackets, or the only one."""
    TABLE: Final = "▦"
    """Its one row holds a `CELLS` box for each row of the table."""
    CELLS: Final = "▤"

    # These are gone from a finished layout.
    OPEN: Final = "("
    CLOSE: Final = ")"
    BAR: Final = "|"
    GAP: Final = " "
    INVISIBLE: Final = "·"
    CONTENT: Final = "@"
    """An operator or a qualifier of Content MathML, until its `<apply>` ends."""


SCRIPTS: Final = Role.SUB + Role.SUP
PRESCRIPTS: Final = Role.PRE_SUB + Role.PRE_SUP
_LEAVES = Role.LETTER + Role.NUMBER + Role.SYMBOL + Role.DIFFERENTIAL + Role.WORD + Role.WILDCARD
OPERANDS: Final = _LEAVES + Role.SCHEMA + Role.FENCE + Role.TABLE
OPERAND_ENDS: Final = OPERANDS + SCRIPTS + Role.POSTFIX + Role.CLOSE
"""The roles with which an operand can end."""


class Box(Struct, frozen=True, gc=False):
    """One sign, or one arrangement of rows."""

    role: str
    key: str
    """What patterns over a row see: the role, or the sign itself where they need to tell it."""
    text: str = ""
    rows: tuple["Row", ...] = ()
    level: int = 0
    """How loosely it binds, if it can stand between operands: a `Level`."""
    spaced: bool = False
    """Whether a wide space comes before it. That is shown, and means nothing."""
    marked: bool = False
    """Whether it is to be highlighted."""


Row = tuple[Box, ...]


def is_tall(row: Row) -> bool:
    """Whether brackets around this row have to grow."""
    return any(
        box.role in (Role.TABLE, Role.LARGE)
        or (box.role == Role.SCHEMA and len(box.rows) > 1)
        or (box.role == Role.FENCE and is_tall(box.rows[0]))
        for box in row
    )


def compound(role: str, text: str, *rows: Row) -> Box:
    """A box that holds these rows."""
    return Box(role, role, text, rows)


def attached(prescripts: list[Box]) -> list[Box]:
    """The same scripts, for the base before them."""
    return [compound(SCRIPTS[PRESCRIPTS.index(box.role)], "", *box.rows) for box in prescripts]
