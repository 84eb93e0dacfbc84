"""Analyses a document: what is stored of it, and the tokens and terms that it is found by."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache, partial
from itertools import chain
from math import exp

from msgspec.structs import replace

from mathgrep.documents.document import Document
from mathgrep.documents.macros import with_needs
from mathgrep.documents.readers.text import passages_of
from mathgrep.formula import Formula
from mathgrep.indexing.formulas import Formulas, terms_by_code
from mathgrep.matching import mcat
from mathgrep.search.tuning import TUNING
from mathgrep.store.rows import encode
from mathgrep.store.values import (
    MCAT,
    MCAT_FIELDS,
    AnalysedDocument,
    AnalysedOccurrence,
    Field,
    Occurrence,
    Place,
    StoredMacro,
    StoredPassage,
    Tokens,
    document_key,
    key_of,
)
from mathgrep.text import context, words
from mathgrep.text.bm25 import repeat_tokens
from mathgrep.text.context import DocumentWords, Meaning, ParsedMath
from mathgrep.text.marks import CLOSE, Marker, Statement
from mathgrep.text.statements import (
    Traits,
    is_statement,
    passage_traits,
    subject,
    weighted,
    words_in,
)

_NO_MEANING = Meaning((), [])
_FACTORS = 1.0, 30.0
"""The range of the factors that a store can hold."""
_MOST_NEEDS = 50
"""A macro's meaning is told by its own definition, and those of so many macros that it uses."""
_INSTRUCTION_WORDS = 60
"""Each exercise of a group is found by the last so many words of the group's instruction."""


def analyse_document(
    file: str, document: Document, digest: int, batch: Formulas, with_mcat: bool
) -> AnalysedDocument:
    place = partial(Place.of, file, document)
    document, formulas, analysed = batch.of(document)
    passages: list[tuple[StoredPassage, Tokens]] = []
    if document.kind == "formula" and not document.title:
        # Its one occurrence says all that a passage would.
        tags, meanings = [], [_NO_MEANING]
        texts: list[Tokens | None] = [None]
    else:
        tags = [language := context.language_of(document)]
        prose = DocumentWords(document, partial(words.tokens, language=language))
        meanings = context.meanings(document, formulas, language)
        texts = list(_occurrence_tokens(prose, formulas, meanings, language))
        for index, text in enumerate(
            _passage_tokens(document, prose, formulas, meanings, language, batch.terms)
        ):
            passages.append((StoredPassage(place(0), index, document.passages[index]), text))

    occurrences = []
    known_paths: dict[bytes, Tokens] = {}
    for at, (math, passage, formula, _) in enumerate(formulas):
        key, fingerprints, found_by = analysed[at].key, analysed[at].fingerprints, texts[at]
        if with_mcat:
            paths = known_paths[formula.code] = known_paths.get(formula.code) or _paths(formula)
            found_by = Tokens(
                paths.fields | (found_by.fields if found_by else {}), paths.length_norm
            )
        descriptions, _, gloss, legend = meanings[at]
        defined_at = tuple([(formulas[one].passage, one + 1) for one in legend]) if legend else ()
        cell = document.passages[passage].cell
        occurrence = Occurrence(place(at + 1), math, passage, descriptions, defined_at, cell, gloss)
        occurrences.append(
            AnalysedOccurrence(
                occurrence, key, formula.code, fingerprints, formula.parsed, found_by
            )
        )
    tags += [MCAT] * with_mcat
    header = replace(document, passages=(), macros=())
    key = document_key(file, document.name)
    macros = list(_macros(place(0), document)) if document.macros else []
    return AnalysedDocument(file, key, digest, header, tuple(tags), passages, occurrences, macros)


def _macros(place: Place, document: Document) -> Iterator[tuple[StoredMacro, int]]:
    table = {macro.name: macro for macro in document.macros}
    for index, macro in enumerate(document.macros):
        yield (
            StoredMacro(place, macro, index),
            key_of(encode(with_needs(macro, table, _MOST_NEEDS))),
        )


def _occurrence_tokens(
    prose: DocumentWords, formulas: Sequence[ParsedMath], meanings: Sequence[Meaning], language: str
) -> Iterator[Tokens]:
    own = [
        " ".join([stem for text in one.descriptions for stem in _stems(text, language)])
        for one in meanings
    ]
    for one, (_, children, *_), described in zip(formulas, meanings, own, strict=True):
        fields = {Field.CONTEXT: " ".join(prose.window(one))}
        if described:
            fields[Field.DESCRIPTIONS] = described
        if children:
            fields[Field.INHERITED] = " ".join([own[child] for child in children])
        yield Tokens(fields, 1)


def _passage_tokens(
    document: Document,
    prose: DocumentWords,
    formulas: Sequence[ParsedMath],
    meanings: Sequence[Meaning],
    language: str,
    terms: Mapping[bytes, list[str]],
) -> Iterator[Tokens]:
    """The title counts as a part of the first passage, and an instruction as one of an exercise."""
    title = Document(passages_of(document.title or ""))
    parts = chain.from_iterable(passage.parts for passage in title.passages)
    title_words = words.tokens(" ".join(part for part in parts if isinstance(part, str)), language)
    in_passages: list[list[list[str]]] = [[] for _ in document.passages]
    for one in formulas:
        in_passages[one.passage].append(terms[one.formula.code])
    if not in_passages:
        return
    if in_title := [one.formula.code for one in context.parsed_formulas(title)]:
        in_passages[0] += map(terms_by_code(in_title).__getitem__, in_title)
    marker = Marker(document, title_words, prose, partial(words.tokens, language=language))
    statements = _statements(prose, formulas, meanings, language)
    traits = passage_traits(document, formulas)
    for index, own in enumerate(in_passages):
        stems = ([] if index else title_words) + prose.of_passage(index)
        if (instruction := document.passages[index].instruction) is not None:
            stems += prose.of_passage(instruction)[-_INSTRUCTION_WORDS:]
        further = marker.tokens(index, stems, statements.get(index, ()))
        counts = Counter(chain.from_iterable(own))
        fields = {
            Field.WORDS: " ".join([*stems, *further]),
            Field.MATH: " ".join([*counts, *repeat_tokens(counts)]),
        }
        yield Tokens(
            fields, TUNING.length_norm.of(len(stems), counts.total()), _prior(next(traits))
        )


def _statements(
    prose: DocumentWords, formulas: Sequence[ParsedMath], meanings: Sequence[Meaning], language: str
) -> dict[int, list[Statement]]:
    """The formulas that state something, by their passages."""
    found: dict[int, list[Statement]] = {}
    # A symbol is introduced by its latest descriptions, or else by the words before its first use.
    introduced: dict[bytes | None, list[str]] = {}
    for one, (descriptions, children, *_) in zip(formulas, meanings, strict=True):
        own = [stem for text in descriptions for stem in _stems(text, language)]
        if own or one.formula.code not in introduced:
            introduced[one.formula.code] = own or prose.before(one, CLOSE)
        if is_statement(one.math, one.formula):
            texts = (text for child in children for text in meanings[child].descriptions)
            inherited = [stem for text in texts for stem in _stems(text, language)]
            about = introduced.get(subject(one.formula), []) + _stems(
                words_in(one.formula), language
            )
            found.setdefault(one.passage, []).append(Statement(one, own, inherited, about))
    return found


@lru_cache(1 << 12)
def _stems(description: str, language: str) -> list[str]:
    # What stands between dollars in a description is a formula.
    return words.tokens(" ".join(description.split("$")[::2]), language)


def _prior(traits: Traits) -> float:
    prior = TUNING.names.usual_prior * exp(weighted(traits, TUNING.names.prior))
    return min(max(prior, _FACTORS[0]), _FACTORS[1])


def _paths(formula: Formula) -> Tokens:
    tokens = [list(field) for field in mcat.encode(mcat.tree_of(formula)).tokens()]
    fields = {field: " ".join(set(some)) for field, some in zip(MCAT_FIELDS, tokens, strict=True)}
    return Tokens(fields, TUNING.length_norm.of(len(tokens[0])))
