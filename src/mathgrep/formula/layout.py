"""The layout is a formula as a reader sees it, whichever way its source was spelt.

Every notation is parsed into a layout, the operator tree is built from the layout, and the printers
write it out. A row is flat: braces and `<mrow>` leave no trace, and a script is a box that follows
its base.
"""

from typing import Final

from msgspec import Struct


class Role:
    """A role says what a box does in its row.

    Each role is one character, so that a regular expression can match a row as a string. This is
    not an `Enum`, because enum members are slow to look up and the parser does little else.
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
    """A word that stands between statements, such as "if", "and" or "for all"."""

    SUB: Final = "_"
    SUP: Final = "^"
    PRE_SUB: Final = "⌞"
    PRE_SUP: Final = "⌜"
    SCHEMA: Final = "½"
    """A fraction, root, binomial or accent. The box's text becomes its label in the tree."""
    FENCE: Final = "○"
    """Brackets with their contents. The box's text is the two brackets, or an unpaired one."""
    TABLE: Final = "▦"
    """A table. The box has a single row, which holds a `CELLS` box for each row of the table."""
    CELLS: Final = "▤"

    # The roles below exist only during parsing. A finished layout has none of them.
    OPEN: Final = "("
    CLOSE: Final = ")"
    BAR: Final = "|"
    GAP: Final = " "
    INVISIBLE: Final = "·"
    CONTENT: Final = "@"
    """An operator or a qualifier of Content MathML, held until its `<apply>` ends."""


SCRIPTS: Final = Role.SUB + Role.SUP
PRESCRIPTS: Final = Role.PRE_SUB + Role.PRE_SUP
_LEAVES = Role.LETTER + Role.NUMBER + Role.SYMBOL + Role.DIFFERENTIAL + Role.WORD + Role.WILDCARD
OPERANDS: Final = _LEAVES + Role.SCHEMA + Role.FENCE + Role.TABLE
OPERAND_ENDS: Final = OPERANDS + SCRIPTS + Role.POSTFIX + Role.CLOSE
"""The roles with which an operand can end."""


class Box(Struct, frozen=True, gc=False):
    """A box is one sign, or a construct such as a fraction that holds rows of other boxes."""

    role: str
    key: str
    """The character that stands for this box when a row is matched as a string.

    It is the role, or the sign itself if a pattern has to tell that sign from others.
    """
    text: str = ""
    rows: tuple["Row", ...] = ()
    level: int = 0
    """The precedence (a `Level`) of a box that can stand between operands, or else 0."""
    spaced: bool = False
    """Whether a wide space comes before the box. The space is printed, but has no meaning."""
    marked: bool = False
    """Whether the box is to be highlighted."""
    closes_call: bool = False
    """Whether a function's argument is sure to end with this bracket, even before a power."""


Row = tuple[Box, ...]


def is_tall(row: Row) -> bool:
    """Whether brackets around this row have to grow."""
    return any(
        box.role in (Role.TABLE, Role.LARGE)
        or (box.role == Role.SCHEMA and len(box.rows) > 1)
        or (box.role in (Role.FENCE, Role.SCHEMA) and is_tall(box.rows[0]))
        for box in row
    )


def compound(role: str, text: str, *rows: Row) -> Box:
    """A box that holds these rows."""
    return Box(role, role, text, rows)


def attached(prescripts: list[Box]) -> list[Box]:
    """Turns prescripts into ordinary scripts of the base that precedes them."""
    return [compound(SCRIPTS[PRESCRIPTS.index(box.role)], "", *box.rows) for box in prescripts]
