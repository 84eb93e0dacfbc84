"""The size limits of a formula. One that exceeds a limit is kept as a flat list of symbols."""

MAX_LENGTH = 2_000_000
"""The most characters that a source may have, before or after its macros are expanded."""

MAX_NESTING = 64
"""How deeply groups and arguments may nest. Each level costs math-core up to 2 KB of stack."""

MAX_DEPTH = 128
"""How deep a tree or a layout may be, so that recursive code can walk any of them."""

MAX_NODES = 500_000
"""The most nodes that a tree may have."""


class UnreadableError(Exception):
    """The formula is past a limit or beyond repair. This error never leaves the package."""
