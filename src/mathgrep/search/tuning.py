"""Every tuned constant of the search. `benchmarks/sweep.py` measures the effect of most of them."""

from collections.abc import Mapping
from typing import NamedTuple

from mathgrep.matching.algebra.distance import Weights
from mathgrep.matching.alignment import Credits
from mathgrep.search import weights
from mathgrep.text.bm25 import LengthNorm


class Shape(NamedTuple):
    """How a formula is scored by its tree."""

    coverage: float = 0.8
    """The weight of covering the query. The remaining weight penalises a formula for its size."""
    alignment: float = 0.55
    """The alignment's weight in how much of the query is covered. Shared terms have the rest."""
    most_gain: float = 2.0
    """Coverage is at most this many times the share of terms found. The lower this is, the better
    the terms alone foretell a score, and the fewer trees have to be aligned."""
    long_query: int = 32
    """Past so many nodes, what `most_gain` has above 1 falls as the root of the query's size."""
    symbols: float = 1.5
    """The weight of a symbol's term, beside 1 for a path."""
    general: float = 0.5
    """The weight of a term for a subtree, or for a path that ignores which variable or number."""
    whole_fit: float = 0.5
    """With wildcards, the share of its band that a formula gets for fitting as a whole."""
    band_terms: int = 12
    """To be in a band, a formula must have so many of the rarest terms that the band implies."""


class Text(NamedTuple):
    """How a passage, a document or an occurrence is scored by its tokens."""

    math: float = 0.25
    """The weight of a formula's term, beside 1 for a word with the same IDF."""
    written: float = 0.3
    """The weight of a term that a formula has only as it is written, beside 1 for a term of its
    plain spelling. At 1, whatever has another spelling would count twice."""
    most_terms: int = 200
    most_words: int = 200
    kept_weight: float = 0.92
    """Only the heaviest terms, which make up this share of the weight, are asked for. The rest,
    such as the term for a lone x, occur in most passages."""
    repeated_word: float = 1.0
    """What a word adds by recurring in a passage, beside 1 for being there."""
    name: float = 1.5
    """What a word adds by being in a statement's name, or in a term that is defined."""
    label: float = 0.75
    """What it adds by being in a statement's label."""
    most_name_words: int = 20
    repeated_term: float = 0.5
    repeated_in_query: float = 0.8
    """A token that the query has n times weighs n to this power."""
    usual_words: int = 50
    usual_terms: int = 100
    half_score: float = 0.25
    """A passage of the usual length scores one half if it has this share of the query's weight."""
    phrase_bonus: float = 1.0
    """What the query's phrases add to a score. It is at least 1, so that they always come first."""
    best_passages: int = 3
    """A document is scored by so many of its passages."""
    next_passage: float = 0.5
    """In a document's score, each passage weighs this many times as much as the next better one."""
    descriptions: float = 2.0
    """The weight of a word in a formula's descriptions, beside 1 in its context window."""
    inherited: float = 0.7
    """The weight of a word in the descriptions that a formula inherits."""


class Names(NamedTuple):
    """How a passage is scored for a query that is words alone."""

    matches: Mapping[str, float] = weights.MATCHES
    prior: Mapping[str, float] = weights.PRIOR
    choice: Mapping[str, float] = weights.CHOICE
    usual_prior: float = 5.0
    """The prior of a passage with no traits. A store takes factors from 1 to 30."""
    asked_kind: float = 1.5
    """What a passage adds by being of the kind that is asked for, beside 1 for all the words."""
    asked_definition: float = 0.5
    """The same for a definition. It is less, since many definitions are not marked as such."""
    head: float = 1.25
    """The factor for the words that name the thing itself, before "of", "for" and the like."""
    framing: float = 0.4
    """The factor for words such as those of "in terms of"."""
    most_words: int = 12
    """Only so many of the rarest words are looked for in names, headings and pairs."""
    half_score: float = 0.4
    """A passage with the usual prior scores one half if it has this share of the words' IDF."""


class Exercises(NamedTuple):
    """How `--rank exercise` scores. `benchmarks/exercises.py` measures it."""

    coverage: float = 0.6
    """The weight of covering the query. The remaining weight penalises a formula for its size."""
    most_gain: float = 1.3
    """Coverage is at most this many times the share of terms found."""
    most_idf: float = 2.0
    """A letter or a number weighs at most this. However rare it is, it tells no method."""
    distance: Weights = Weights(kind=0.35, trait=0.1, length=0.5, magnitude=0.15)
    """The likeness of two trees is divided by e to their distance."""
    least_wording: float = 0.3
    """The factor for a passage that has none of the query's words, beside 1 for all of them."""
    least_implied: float = 0.7
    """The same for the words that a formula alone implies, as an equation does "solve"."""
    other_word: float = 0.5
    """Another word for the query's task counts at most as this share of the query's words."""
    usual_words: int = 30
    """A longer passage, with its instruction, gets less for having the words."""


class Mcat(NamedTuple):
    """What the MCAT poster leaves open."""

    path: float = 0.3
    """The weight of a path, beside 1 for a word. A formula's many paths say much the same."""
    repeated_in_query: float = 0.5
    most_paths: int = 100
    most_postings: int = 100_000
    """A field's paths are taken, the rarest first, until they have this many postings in all."""
    usual_paths: int = 20
    lambda_: float = 0.5
    """The share of content in formSim."""
    reranked: int = 1000
    """The formSim of so many of the best occurrences is computed."""
    least_form_sim: float = 0.01
    """The formSim that is assumed for the other occurrences, and the least that any gets."""


class Semantic(NamedTuple):
    """How the encoder's vectors rerank the first hits."""

    depth: int = 30
    """So many hits are reranked, however many are asked for."""
    query_tokens: int = 32
    """Only the start of a longer query is encoded. That is quicker, and ranks better too."""
    weight: float = 4.0
    """A hit's cosine times this is added to the odds of its score."""
    formula_weight: float = 1.0
    """The same for a formula. It is lower, because a formula has only its passage's vector."""
    feedback_hits: int = 5
    feedback: float = 1.0
    """The mean vector of so many of the best hits is added to the query's, with this weight."""


class Effort(NamedTuple):
    """How candidates are batched. This changes the time that a search takes, and never a hit."""

    first_batch: int = 60
    """The first batch of formulas has so many more candidates than hits are wanted."""
    per_hit: int = 2
    """The first batch of rows has so many candidates for each wanted hit."""
    growth: float = 2
    largest_batch: int = 1000
    work_per_thread: int = 400_000
    """A batch gets a thread for each so many bytes of code times nodes of the query. Less work
    than that takes no longer than handing it to a thread."""
    work_per_call: int = 100_000_000
    """In the same unit, what a kernel is given at a time: less than a tenth of a second."""
    formulas_per_exercise: int = 10
    """At first, the passages of so many formulas are looked up for each wanted exercise."""
    first_occurrences: int = 16
    row_growth: int = 4
    """Fetching more rows runs the whole query again, so it asks for this many times as many."""
    filter_terms: int = 12
    """A filter looks up only so many of its rarest terms, which leave few formulas to check."""
    few_bare_records: float = 0.1
    """A bare record is a formula with no words. If such records are less than this share of all
    occurrences, it is faster to list their formulas first than to check every candidate."""


class Tuning(NamedTuple):
    bands: tuple[float, ...] = 0.0, 0.75, 0.85, 0.9, 0.99
    """Where the band of scores of each `Fit` begins, and where the last one ends. A formula that
    only resembles the query thus never outranks one that contains it. An identical one scores 1."""
    labelled: float = 2.0
    """The score of what the query is the label of. Every other score is lower."""
    shape: Shape = Shape()
    credits: Credits = Credits(renamed=0.9, unlike=0.45, skipped=0.9, reordered=0.8)
    text: Text = Text()
    names: Names = Names()
    length_norm: LengthNorm = LengthNorm(added_words=80, power=0.3, terms_per_word=25)
    """This is stored with each row, so to change it is to change the index's format."""
    exercise: Exercises = Exercises()
    mcat: Mcat = Mcat()
    semantic: Semantic = Semantic()
    effort: Effort = Effort()


TUNING = Tuning()
