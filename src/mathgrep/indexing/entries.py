"""From a document to what is stored of it, and the tokens that it is found by."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import chain

from msgspec.structs import replace

from mathgrep.documents.document import Document
from mathgrep.documents.readers.text import passages_of
from mathgrep.formula import Formula
from mathgrep.matching import equivalence, mcat, terms
from mathgrep.store.values import (
    MCAT_FIELDS,
    Entry,
    Field,
    Mention,
    Occurrence,
    Paragraph,
    Place,
    Text,
    document_key,
    key_of,
)
from mathgrep.text import context, words
from mathgrep.text.bm25 import MCAT, WORDLESS, length_norm, repeated
from mathgrep.text.context import Meaning, ParsedMath, Prose

_NO_MEANING = Meaning((), [])


def entry_of(file: str, document: Document, digest: int, with_mcat: bool) -> Entry:
    place = partial(Place.of, file, document)
    formulas = context.parsed_formulas(document)
    paragraphs: list[tuple[Paragraph, Text]] = []
    if document.kind == "formula" and not document.title:
        # Its one occurrence says all that a paragraph would.
        language, meanings = WORDLESS, [_NO_MEANING]
        texts: list[Text | None] = [None]
    else:
        language = context.language_of(document)
        prose = Prose(document, partial(words.tokens, language=language))
        meanings = context.meanings(document, formulas, language)
        texts = list(_occurrence_texts(prose, formulas, meanings, language))
        for index, text in enumerate(_paragraph_texts(document, prose, formulas, language)):
            paragraphs.append((Paragraph(place(0), index, document.passages[index]), text))

    mentions = []
    known: dict[bytes, tuple[int, str, Text | None]] = {}
    for at, (math, passage, formula, _) in enumerate(formulas):
        if formula.code not in known:
            values = " ".join(equivalence.index_terms(formula.tree))
            known[formula.code] = (
                key_of(formula.code),
                values,
                _paths(formula) if with_mcat else None,
            )
        key, values, paths = known[formula.code]
        found_by = texts[at]
        if paths:
            found_by = Text(paths.tokens | (found_by.tokens if found_by else {}), paths.weight)
        descriptions, children = meanings[at]
        defined_at = tuple([(formulas[child].passage, child + 1) for child in children])
        cell = document.passages[passage].cell
        occurrence = Occurrence(place(at + 1), math, passage, descriptions, defined_at, cell)
        mentions.append(Mention(occurrence, key, formula.code, values, formula.parsed, found_by))
    traits = (language, MCAT) if with_mcat else (language,)
    header = replace(document, passages=())
    return Entry(
        file, document_key(file, document.name), digest, header, traits, paragraphs, mentions
    )


def _occurrence_texts(
    prose: Prose, formulas: Sequence[ParsedMath], meanings: Sequence[Meaning], language: str
) -> Iterator[Text]:
    @cache
    def stems(descriptions: tuple[str, ...]) -> str:
        # What stands between dollars in a description is a formula.
        return " ".join(words.tokens(" ".join(" ".join(descriptions).split("$")[::2]), language))

    own = [stems(one.descriptions) for one in meanings]
    for one, (_, children), described in zip(formulas, meanings, own, strict=True):
        fields = {Field.CONTEXT: " ".join(prose.window(one))}
        if described:
            fields[Field.DESCRIPTIONS] = described
        if children:
            fields[Field.INHERITED] = " ".join([own[child] for child in children])
        yield Text(fields, 1)


def _paragraph_texts(
    document: Document, prose: Prose, formulas: Sequence[ParsedMath], language: str
) -> Iterator[Text]:
    """The title counts as a part of the first passage."""
    title = Document(passages_of(document.title or ""))
    parts = chain.from_iterable(passage.parts for passage in title.passages)
    title_words = words.tokens(" ".join(part for part in parts if isinstance(part, str)), language)
    codes: list[list[bytes]] = [[] for _ in document.passages]
    for one in formulas:
        codes[one.passage].append(one.formula.code)
    if not codes:
        return
    codes[0] += (one.formula.code for one in context.parsed_formulas(title))
    distinct = list(set(chain.from_iterable(codes)))
    terms_of = dict(zip(distinct, map(str.split, terms.of_codes(distinct)), strict=True))
    for index, own in enumerate(codes):
        stems = ([] if index else title_words) + prose.of_passage(index)
        counts = Counter(chain.from_iterable(map(terms_of.__getitem__, own)))
        fields = {
            Field.WORDS: " ".join([*stems, *repeated(Counter(stems))]),
            Field.MATH: " ".join([*counts, *repeated(counts)]),
        }
        yield Text(fields, length_norm(len(stems), counts.total()))


def _paths(formula: Formula) -> Text:
    tokens = [list(field) for field in mcat.encode(mcat.tree_of(formula)).tokens()]
    fields = {field: " ".join(set(some)) for field, some in zip(MCAT_FIELDS, tokens, strict=True)}
    return Text(fields, length_norm(len(tokens[0])))
