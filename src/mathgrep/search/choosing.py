"""Chooses the formula that a passage shows for a query of words: the one that states the thing."""

import math
from collections.abc import Iterator, Mapping, Sequence

from mathgrep.documents.document import Math, Passage
from mathgrep.search.signals.weighting import Weighting
from mathgrep.store.values import Occurrence
from mathgrep.text.context import parse
from mathgrep.text.marks import CLOSE, LEAD
from mathgrep.text.statements import Traits, formula_traits, subject, weighted, words_in


def chosen(
    weighting: Weighting, passage: Passage, here: Sequence[Occurrence], weights: Mapping[str, float]
) -> Occurrence | None:
    """The formula to show, or None if none states anything and the query describes none."""
    candidates = list(choices(weighting, passage, here))
    return max(candidates, key=lambda one: weighted(one[1], weights))[0] if candidates else None


def choices(
    weighting: Weighting, passage: Passage, here: Sequence[Occurrence]
) -> Iterator[tuple[Occurrence, Traits]]:
    stems: list[str] = []
    places: dict[Math, int] = {}
    for part in passage.parts:
        if isinstance(part, str):
            stems += weighting.stems_in(part)
        else:
            places.setdefault(part, len(stems))
    earlier, introduced = 0, dict[bytes | None, float]()
    for one in here:
        formula, at = parse(one.math), places.get(one.math, 0)
        traits = formula_traits(one.math, formula)
        traits["described"] = weighting.share_in(weighting.stems_in(" ".join(one.descriptions)))
        close = weighting.share_in(stems[max(0, at - CLOSE) : at])
        introduced[formula.code] = max(introduced.get(formula.code, 0), traits["described"], close)
        if traits["statement"] or traits["described"]:
            traits["lead"] = weighting.share_in(stems[max(0, at - LEAD) : at])
            traits["close"] = close
            traits["after"] = weighting.share_in(stems[at : at + LEAD])
            traits["subject"] = introduced.get(subject(formula), 0)
            traits["within"] = weighting.share_in(weighting.stems_in(words_in(formula)))
            traits["before"] = weighting.share_in(stems[:at])
            traits["later"] = math.log1p(earlier)
            traits["size"] = math.log(min(len(formula.code), 60))
            earlier += one.math.display
            yield one, traits
