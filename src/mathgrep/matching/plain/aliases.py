"""The signs that the plain spelling replaces one for one."""

import unicodedata
from functools import cache

import numpy as np

from mathgrep.formula.notation.fonts import LETTERS_IN_FONTS
from mathgrep.formula.tree import Kind
from mathgrep.matching.forest import IndexRows, label_of

ALIAS_ROWS = 1 << 13
_VARIANT_LETTERS = "ℓϑϱϰϖ"
_BRANCHES = {
    (Kind.BAG, "="): "≔ ≕ ≜ ≝ ≡ ← ⟵",
    (Kind.BAG, "·"): "∗ ⊙ ∙",
    (Kind.FIXED, "/"): "÷",
    (Kind.FIXED, ""): "vec hat",
}
"""Maps a kind and a label to the labels that it stands for. A branch with no label is left out."""


@cache
def aliases() -> IndexRows:
    """A hash table, probed linearly. A row has a label or 0, its new label and its new kind."""
    rows = [
        (label_of(kind, sign), label_of(kind, plain), kind)
        for (kind, plain), signs in _BRANCHES.items()
        for sign in signs.split()
    ]
    letter = Kind.VARIABLE
    for one in LETTERS_IN_FONTS + _VARIANT_LETTERS:
        if (plain := unicodedata.normalize("NFKC", one)).isalpha():
            rows.append((label_of(letter, one), label_of(letter, plain), letter))
    table: dict[int, tuple[int, int, int]] = {}
    for row in rows:
        at = row[0] % ALIAS_ROWS
        while at in table:
            at = (at + 1) % ALIAS_ROWS
        table[at] = row
    found = np.zeros((ALIAS_ROWS, 3), np.int64)
    found[list(table)] = list(table.values())
    return found
