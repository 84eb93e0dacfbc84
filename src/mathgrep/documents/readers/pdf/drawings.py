"""Sorts a page's drawings into rules, the lines of tables, and the shapes of figures."""

from collections import defaultdict

import numpy as np

from mathgrep.documents.document import Box
from mathgrep.documents.readers.pdf.glyphs import Floats, Page
from mathgrep.documents.readers.pdf.sheet import Rule

_THICKEST_RULE = 2.2
_MOST_RULES = 2000
"""A page with more rules than this is a drawing, and its rules are no fraction bars."""
_FEWEST_SHAPES = 3
_SHORTEST_TABLE_RULE = 40


def rules_in(drawings: Floats) -> list[Rule]:
    left, top, right, bottom = drawings.T
    is_rule = (bottom - top < _THICKEST_RULE) & (right - left > 1.5 * (bottom - top) + 0.5)
    if is_rule.sum() > _MOST_RULES:
        return []
    columns = left[is_rule], right[is_rule], (top + bottom)[is_rule] / 2
    return sorted(set(map(Rule, *[column.tolist() for column in columns])))


class Drawings:
    """What is drawn on a page beside its formulas. `rules` are those that no formula has used."""

    def __init__(self, page: Page, rules: list[Rule]) -> None:
        left, top, right, bottom = page.drawings.T
        width, height = right - left, bottom - top
        self._uprights = page.drawings[(width < _THICKEST_RULE) & (height > 5)]
        tops, bottoms = self._uprights[:, 1].tolist(), self._uprights[:, 3].tolist()
        self._upright_span = min(tops, default=0), max(bottoms, default=0)
        paths = page.drawings[page.is_path & (np.minimum(width, height) > _THICKEST_RULE)]
        is_drawn = np.array([font.is_drawing for font in page.fonts], bool)[page.font]
        shapes = np.vstack([paths, page.place[is_drawn, 4:]]).round()
        self._shapes = np.array(list(set(map(tuple, shapes.tolist()))))
        self.has_figures = len(self._shapes) >= _FEWEST_SHAPES
        heights = defaultdict(list)
        for rule in rules:
            if rule.right - rule.left > _SHORTEST_TABLE_RULE:
                heights[round(rule.left), round(rule.right)].append(rule.y)
        self._tables: list[Box] = []
        for (start, end), ys in heights.items():
            ys.sort()
            # A table without upright lines has a rule above its head, one under it and one last.
            self._tables += [
                (start, first, end, last)
                for first, second, last in zip(ys, ys[1:], ys[2:], strict=False)
                if 5 < second - first < 40
            ]

    def is_in_figure(self, box: Box, size: float) -> bool:
        """Whether several shapes stand close to a box, other than frames around it."""
        if not self.has_figures:
            return False
        left, top, right, bottom = self._shapes.T
        across = np.maximum(left - box[2], box[0] - right)
        is_near = np.maximum(across, np.maximum(top - box[3], box[1] - bottom)) < 2 * size
        is_frame = (left < box[0]) & (right > box[2]) & (right - left > 15 * size)
        return bool((is_near & ~is_frame).sum() >= _FEWEST_SHAPES)

    def is_in_table(self, box: Box, size: float) -> bool:
        middle = (box[1] + box[3]) / 2
        if self._upright_span[0] < middle < self._upright_span[1]:
            left, top, _, bottom = self._uprights.T
            crossing = (box[0] < left) & (left < box[2]) & (top < middle) & (middle < bottom)
            for x in left[crossing][:2]:  # The side of a box around a formula is shorter.
                if (bottom - top)[np.abs(left - x) < 0.5].sum() > box[3] - box[1] + 1.1 * size:
                    return True
        return bool(self._tables) and any(
            t[1] < middle < t[3] and t[0] - 1 < box[0] < t[2] for t in self._tables
        )
