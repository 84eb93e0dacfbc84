"""What the steps and the hits of one search have in common."""

from dataclasses import dataclass, field

from mathgrep.formula import Formula
from mathgrep.matching import equivalence
from mathgrep.matching.forest import Forest
from mathgrep.matching.overlap import Measure
from mathgrep.matching.patterns import Freedom, fitting
from mathgrep.runtime.caches import cached_property
from mathgrep.search import texts
from mathgrep.search.choices import By
from mathgrep.search.options import Options
from mathgrep.search.query import Query
from mathgrep.search.ranking import OverlapRanker, Ranker
from mathgrep.store.names import Names
from mathgrep.store.protocol import Snapshot
from mathgrep.text import words


@dataclass
class Setting:
    snapshot: Snapshot
    names: Names
    query: Query
    options: Options
    _verdicts: dict[str, bool] = field(default_factory=dict, init=False)

    @property
    def by(self) -> By:
        return self.options.by or ("passage" if self.has_words else "formula")

    @property
    def has_words(self) -> bool:
        """What could be words or a formula is a formula where only a formula makes sense."""
        wants_formula = self.options.match != "similar" or self.measure is not None
        return bool(self.query.words) and not (wants_formula and self.query.is_either)

    @property
    def freedom(self) -> Freedom:
        """What a formula may do and still fit the query's."""
        freedoms = {"identical": Freedom.NONE, "same-form": Freedom.RENAME}
        return freedoms.get(self.options.match, Freedom.SURROUND)

    def lets_through(self, found: Formula) -> bool:
        """Whether a formula passes the filter, if there is one."""
        match, asked = self.options.match, self.query.formulas
        if match == "equivalent":
            return any(equivalence.matches(one.tree, found.tree) for one in asked)
        fits = (
            fitting(one.tree, Forest.decode([found.code]), self.freedom)[0] for one in self.rankers
        )
        return match == "similar" or any(fits)

    @property
    def measure(self) -> Measure | None:
        return Measure.__members__.get(self.options.rank.upper())

    @cached_property
    def rankers(self) -> list[Ranker]:
        codes = [formula.code for formula in self.query.formulas]
        if self.measure is None:
            return [Ranker(self.snapshot, code) for code in codes]
        return [OverlapRanker(self.snapshot, code, self.measure) for code in codes]

    def is_asked_for(self, word: str) -> bool:
        if self.query.words and word not in self._verdicts:
            tokens = (one for language in self._languages for one in words.tokens(word, language))
            self._verdicts[word] = not self._stems.isdisjoint(tokens)
        return self._verdicts.get(word, False)

    @cached_property
    def _languages(self) -> list[str]:
        return texts.languages_of(self.snapshot)

    @cached_property
    def _stems(self) -> set[str]:
        return set().union(*texts.stems_of(self.query, self._languages))
