"""The limits on a PDF. docs/limits.md states them."""

MOST_BYTES = 2 << 30
MOST_PAGES = 20_000
MOST_GLYPHS = 50_000_000
MOST_GLYPHS_ON_A_PAGE = 100_000
SECONDS_FOR_A_PAGE = 20
"""Opening the file counts as a page. An ordinary page takes a hundredth of a second."""
