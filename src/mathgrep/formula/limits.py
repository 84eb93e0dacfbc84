"""How large a formula may be and still get a tree. Past a limit, it is kept as its symbols."""

MAX_LENGTH = 2_000_000
"""Characters of source, also once its macros are expanded."""

MAX_NESTING = 64
"""Groups and arguments within one another. Each costs math-core up to 2 KB of stack."""

MAX_DEPTH = 128
"""Levels of a tree or a layout, so that recursive code can walk any of them."""

MAX_NODES = 500_000
"""Nodes of a tree."""


class UnreadableError(Exception):
    """The formula is past a limit or beyond repair. This error never leaves the package."""
