"""Trains the tagger and the classifier of descriptions, and rewrites their weights.

Needs the `train` extra. The threshold is chosen by cross-validation over the training papers.
"""

import re
import runpy
from collections.abc import Iterator
from functools import cache
from itertools import starmap
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
from scipy import sparse
from shared import arguments, print_table, read_records
from sklearn.model_selection import GroupKFold
from sklearn.svm import LinearSVC
from textblob.en import lexicon
from textblob.en import parser as teacher

from mathgrep.documents.readers.text import passages_of
from mathgrep.text.descriptions import candidates, chosen, features, linear, tagger
from mathgrep.text.descriptions.tokens import Tokens, tokenise
from mathgrep.text.descriptions.vocabulary import CLOSED, Tag

TAGGER_COST, EXACT_COST, OVERLAP_COST = 0.2, 0.005, 0.003
"""The C of each SVM."""
EXACT_SHARE = 2 / 3
FOLDS = 4
UNIT = 4000
"""Weights are kept as whole numbers, in which this is 1."""
THRESHOLDS = range(-2800, 0, 200)
TREEBANK = {
    "NNS": Tag.NOUNS, "NNPS": Tag.NOUNS, "JJ": Tag.ADJECTIVE, "JJR": Tag.ADJECTIVE,
    "JJS": Tag.ADJECTIVE, "VBG": Tag.GERUND, "VBN": Tag.PARTICIPLE, "VBD": Tag.PARTICIPLE,
    "VB": Tag.VERB, "VBP": Tag.VERB, "MD": Tag.VERB, "VBZ": Tag.VERBS, "RB": Tag.ADVERB,
    "RBR": Tag.ADVERB, "RBS": Tag.ADVERB, "RP": Tag.ADVERB, "IN": Tag.ADVERB, "WRB": Tag.ADVERB,
}  # fmt: skip
"""Any other tag is taken for a noun's."""
BEFORE_NOUNS = Tag.DETERMINER, Tag.ADJECTIVE, Tag.OF, Tag.POSSESSIVE, Tag.NUMBER
AFTER_NOUNS = Tag.MATH, Tag.OF, Tag.IS, Tag.STOP

EXAMPLES = "examples"
FILLINGS = 20
SENTENCES = {
    "Let {x} be a {A}.": {"x": "{A}"},
    "Let {x} be a {A} of {y}.": {"x": "{A} of {y}"},
    "Let {x} be a {A} and let {y} be a {B}.": {"x": "{A}", "y": "{B}"},
    "Let {x}, {y} be {A}s.": {"x": "{A}s", "y": "{A}s"},
    "We write {x} for the {A}.": {"x": "{A}"},
    "Write {x} for the {A} and {y} for the {B}.": {"x": "{A}", "y": "{B}"},
    "We use {x} to denote the {A}.": {"x": "{A}"},
    "Denote by {x} the {A}.": {"x": "{A}"},
    "We denote by {x} the {A} of {y}.": {"x": "{A} of {y}"},
    "Denote {x} the {A}.": {"x": "{A}"},
    "We denote the {A} by {x}.": {"x": "{A}"},
    "The {A} is denoted by {x}.": {"x": "{A}"},
    "The {A}, denoted {x}, is known.": {"x": "{A}"},
    "The {A} is written {x}.": {"x": "{A}"},
    "We call {x} the {A}.": {"x": "{A}"},
    "Then {x} is called the {A}.": {"x": "{A}"},
    "Here {x} stands for the {A}.": {"x": "{A}"},
    "Thus {w}, where {x} is the {A}, {y} the {B} and {z} the {C}.": {
        "x": "{A}", "y": "{B}", "z": "{C}",
    },
    "Suppose that {x}, {y} and {z} are {A}s.": {"x": "{A}s", "y": "{A}s", "z": "{A}s"},
    "{x} and {y} are {A}s.": {"x": "{A}s", "y": "{A}s"},
    "It depends on the {A}s {x}, {y}, and {z}.": {"x": "{A}s", "y": "{A}s", "z": "{A}s"},
    "The {A}s {x}, {y} and {z} are known.": {"x": "{A}s", "y": "{A}s", "z": "{A}s"},
    "Here {x} and {y} are the {A} and the {B}, respectively.": {"x": "{A}", "y": "{B}"},
    "Let {x} and {y} denote the {A} and {B} respectively.": {"x": "{A}", "y": "{B}"},
    "Thus {w}, where {x}, {y} and {z} are the {A}, the {B} and the {C}, respectively.": {
        "x": "{A}", "y": "{B}", "z": "{C}",
    },
    "The {A} and the {B} are {x} and {y}, respectively.": {"x": "{A}", "y": "{B}"},
}  # fmt: skip
"""Ways to define a symbol that the papers show too seldom. These are model-labelled."""


class Paragraph(NamedTuple):
    record: dict
    tokens: Tokens
    pairs: np.ndarray


def fit(columns: np.ndarray, labels: np.ndarray, size: int, cost: float) -> np.ndarray:
    starts = np.arange(0, columns.size + 1, columns.shape[1])
    rows = sparse.csr_matrix((np.ones(columns.size), columns.ravel(), starts), (len(columns), size))
    svm = LinearSVC(C=cost, dual=True, fit_intercept=False, tol=0.05, random_state=0)
    return svm.fit(rows, labels).coef_


def whole(weights: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(np.round(UNIT * weights), np.int16)


@cache
def usual_tag(word: str) -> Tag:
    """TextBlob's, which does not look at the context."""
    return TREEBANK.get(teacher.find_tags([word or "."])[0][1], Tag.NOUN)


def tag_in_context(word: str, before: int, after: int) -> Tag:
    """Settles "the map" against "we map", which is where a lexicon alone goes wrong."""
    usual = usual_tag(word)
    plural = usual in (Tag.NOUNS, Tag.VERBS)
    stem = word.removesuffix("s") if plural else word
    may_be_verb = stem.removesuffix("e") + "ing" in lexicon or f"{stem}{stem[-1]}ing" in lexicon
    may_be_noun = lexicon.get(stem + "s") == "NNS" or lexicon.get(stem) == "NN"
    if may_be_verb and usual not in (Tag.GERUND, Tag.ADVERB):
        takes_object = after in (Tag.DETERMINER, Tag.WHICH)
        after_subject = before in (Tag.PRONOUN, Tag.AUXILIARY, Tag.WHICH) and after != Tag.OF
        if plural and before == Tag.MATH and after in (Tag.MATH, Tag.DETERMINER):
            return Tag.VERBS
        if after_subject or (takes_object and before not in BEFORE_NOUNS and after != Tag.WHICH):
            return Tag.VERBS if plural else Tag.VERB
    if usual in (Tag.VERB, Tag.VERBS, Tag.PARTICIPLE) and not word.endswith("ed"):
        nominal = before in BEFORE_NOUNS or (may_be_noun and before == Tag.NOUN and not plural)
        if (nominal and (may_be_noun or usual != Tag.PARTICIPLE)) or (
            may_be_noun and after == Tag.OF
        ):
            return Tag.NOUNS if plural else Tag.NOUN
    if usual in (Tag.ADJECTIVE, Tag.GERUND) and before in BEFORE_NOUNS and after in AFTER_NOUNS:
        return Tag.NOUN  # "the potential of", "a covering $U$"
    return usual


def taught(tokens: Tokens) -> np.ndarray:
    words = [word.rpartition("-")[2].strip().lower() or "x" for word in tokens.written]
    tags = tokens.rows["tag"].tolist()
    for at, tag in enumerate(tags):
        if tag == Tag.OPEN:
            tags[at] = tag_in_context(words[at], tags[at - 1], tags[at + 1])
    return np.array(tags)


def train_tagger(records: list[dict]) -> np.ndarray:
    tokens = tokenise(passage for record in records for passage in passages_of(record["text"]))
    words, columns = tagger.features(tokens.rows)
    return whole(fit(columns, taught(tokens)[words], 1 << tagger.BITS, TAGGER_COST))


def examples(records: list[dict]) -> Iterator[dict]:
    """`SENTENCES`, filled with formulas and descriptions that were labelled in the records."""
    links = [(record["text"], link) for record in records for link in record["links"]]
    symbols = sorted({text[slice(*link["math"])] for text, link in links if link["whole"]})
    symbols = [symbol for symbol in symbols if re.fullmatch(r"\$[^$=<>,. ]{1,12}\$", symbol)]
    named = (
        re.fullmatch(r"(?:the|an?) ((?:[a-z]+ ){0,2}([a-z]+))", text[slice(*link["description"])])
        for text, link in links
    )
    nouns = sorted({one[1] for one in named if one and usual_tag(one[2]) == Tag.NOUN})
    nouns = [noun for noun in nouns if CLOSED.keys().isdisjoint(noun.split())]
    random = Random(0)
    for number, (sentence, meanings) in enumerate([*SENTENCES.items()] * FILLINGS):
        slots = dict(zip("xyzw", random.sample(symbols, 4), strict=True))
        slots |= zip("ABC", random.sample(nouns, 3), strict=True)
        text = sentence.format_map(slots)

        def span(template: str, text: str = text, slots: dict = slots) -> tuple[int, int]:
            part = template.format_map(slots)
            return text.index(part), text.index(part) + len(part)

        yield {
            "id": f"example {number}",
            "source_doc": EXAMPLES,
            "text": text,
            "links": [
                {"math": span(f"{{{symbol}}}"), "description": span(meaning)}
                for symbol, meaning in meanings.items()
            ],
        }


class Corpus:
    """Labelled paragraphs, as pairs of a formula and a phrase."""

    def __init__(self, records: list[dict], tagger_weights: np.ndarray, data: Path) -> None:
        self.scorer = runpy.run_path(str(data.parent / "tools" / "score_descriptions.py"))
        self.records = records
        self.paragraphs = []
        for record in records:
            tokens = tokenise(passages_of(record["text"]))
            tagger.tag(tokens.rows, tagger_weights)
            if batches := [one for one in candidates.pairs(tokens.rows) if len(one)]:
                self.paragraphs.append(Paragraph(record, tokens, np.concatenate(batches)))
        self.sizes = [len(one.pairs) for one in self.paragraphs]
        self.columns = np.concatenate([features.of(one.pairs) for one in self.paragraphs])
        labels = [label for one in self.paragraphs for label in self._labels(one)]
        self.exact, self.overlapping = np.array(labels).T
        self.papers = np.repeat([one.record["source_doc"] for one in self.paragraphs], self.sizes)
        self.labelled = np.repeat([any(one.record["links"]) for one in self.paragraphs], self.sizes)

    def _labels(self, paragraph: Paragraph) -> Iterator[tuple[bool, bool]]:
        record, tokens, pairs = paragraph
        gold = self.scorer["labelled"]([record])
        for formula, first, last in pairs[["formula", "first", "last"]].tolist():
            unit = record["id"], tokens.formulas[formula].source, tokens.text(first, last)
            both = [
                (words, labelled)
                for key, (words,) in self.scorer["units"]([unit]).items()
                for labelled in gold.get(key, ())
            ]
            yield any(a == b for a, b in both), any(starmap(self.scorer["overlaps"], both))

    def train(self, columns: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """Weights that favour the labelled phrase, but count one that overlaps it for something."""
        # Some papers and paragraphs were labelled far less fully than others. Features that
        # only training has take the blame for that, which would otherwise fall on their words.
        papers = np.unique(self.papers, return_inverse=True)[1]
        size = 1 << features.BITS
        known = np.column_stack([columns, size + self.labelled, size + 2 + papers])
        exact = fit(known[rows], self.exact[rows], 2 * size, EXACT_COST)
        overlapping = fit(known[rows], self.overlapping[rows], 2 * size, OVERLAP_COST)
        return whole((EXACT_SHARE * exact + (1 - EXACT_SHARE) * overlapping)[:, :size])

    def cross_validate(self, columns: np.ndarray) -> tuple[int, float, float]:
        """The best threshold for papers that were not trained on, and both F1s with it."""
        scores = np.zeros(len(columns))
        real = self.papers != EXAMPLES
        for train, test in GroupKFold(FOLDS).split(columns[real], groups=self.papers[real]):
            # The examples come last, so a real pair has the same place with or without them.
            weights = self.train(columns, np.r_[train, np.flatnonzero(~real)])
            scores[test] = linear.scores(np.ascontiguousarray(columns[test]), weights)[:, 0]
        tried = [(one, *self.f1(scores - one)) for one in THRESHOLDS]
        return max(tried, key=lambda row: row[1] + row[2])

    def f1(self, scores: np.ndarray) -> tuple[float, float]:
        """Exact and overlap, given each pair's score. The examples do not count."""
        split = np.split(scores, np.cumsum(self.sizes)[:-1])
        found = (
            {
                "document": record["id"],
                "source": tokens.formulas[formula].source,
                "descriptions": [tokens.text(first, last)],
            }
            for (record, tokens, pairs), own in zip(self.paragraphs, split, strict=True)
            if record["source_doc"] != EXAMPLES
            for formula, first, last, _ in chosen(pairs, own)
        )
        real = [record for record in self.records if record["source_doc"] != EXAMPLES]
        figures = self.scorer["score"](real, found)
        return figures["exact"]["f1"], figures["overlap"]["f1"]


def training_records(data: Path) -> list[dict]:
    records = read_records(data / "descriptions" / "train.jsonl.xz")
    return [*records, *examples(records)]


def main() -> None:
    data = arguments(__doc__).parse_args().data
    records = training_records(data)
    tagger_weights = train_tagger(records)
    corpus = Corpus(records, tagger_weights, data)
    threshold, exact, overlap = corpus.cross_validate(corpus.columns)
    weights = corpus.train(corpus.columns, np.arange(len(corpus.columns)))
    # Every pair has one of the first feature's two columns, so they can hold the threshold.
    weights[0, np.unique(corpus.columns[:, 0])] -= threshold
    np.save(linear.path_of("tagger"), tagger_weights)
    np.save(linear.path_of("classifier"), weights)
    print_table(
        ["Pairs", "Threshold", "Exact F1, cross-validated", "Overlap F1"],
        [[len(corpus.columns), threshold / UNIT, exact, overlap]],
    )


if __name__ == "__main__":
    main()
