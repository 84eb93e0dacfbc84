"""From a document to what is stored of it, and the tokens that it is found by."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

from msgspec.structs import replace

from mathgrep import terms
from mathgrep.context import reading, words
from mathgrep.context.reading import Sighting
from mathgrep.document import Document, Passage
from mathgrep.forest import plant
from mathgrep.readers.text import passages_of
from mathgrep.similarity import equivalence
from mathgrep.store.values import (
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
from mathgrep.tokens import WORDLESS, brevity, repeated


def entry_of(file: str, document: Document, digest: int) -> Entry:
    def place(number: int) -> Place:
        return Place(file, document.line or 0, document.name, document.kind, number)

    sightings = list(reading.sightings(document))
    if document.kind == "formula" and not document.title:
        # Its one occurrence says all that a paragraph would.
        language, paragraphs = WORDLESS, []
        contexts: list[Text | None] = [None] * len(sightings)
    else:
        language = reading.language_of(document)
        texts = _texts(document, sightings, language)
        paragraphs = [
            (Paragraph(place(0), index, passage), text)
            for index, (passage, text) in enumerate(zip(document.passages, texts, strict=True))
        ]
        windows = reading.windows(document, lambda text: words.tokens(text, language))
        contexts = [
            Text({Field.CONTEXT: " ".join(windows[seen.position])}, 1) for seen in sightings
        ]
    mentions = []
    known: dict[bytes, tuple[int, str]] = {}
    for seen, context in zip(sightings, contexts, strict=True):
        cell = document.passages[seen.passage].cell
        occurrence = Occurrence(place(seen.number), seen.math, seen.passage, (), cell)
        code = seen.formula.code
        if code not in known:
            known[code] = key_of(code), " ".join(equivalence.index_terms(seen.formula.tree))
        key, values = known[code]
        mentions.append(Mention(occurrence, key, code, values, seen.formula.parsed, context))
    key, header = document_key(file, document.name), replace(document, passages=())
    return Entry(file, key, digest, header, (language,), paragraphs, mentions)


def _texts(document: Document, sightings: Sequence[Sighting], language: str) -> Iterator[Text]:
    """For each passage. The title counts as a part of the first, and has a field in all."""
    title = Document(passages_of(document.title or ""))
    title_words = _words(title.passages, language)
    title_codes = [seen.formula.code for seen in reading.sightings(title)]
    codes = [title_codes, *(list[bytes]() for _ in document.passages)]
    for seen in sightings:
        codes[seen.passage + 1].append(seen.formula.code)
    if document.passages:
        codes[1] += title_codes
    all_terms = terms.extract(plant(list(chain.from_iterable(codes))))
    title_math, *maths = terms.spell(terms.pooled(all_terms, list(map(len, codes))))
    title_tokens = " ".join([*title_words, title_math])
    for index, (passage, math) in enumerate(zip(document.passages, maths, strict=True)):
        tokens = ([] if index else title_words) + _words([passage], language)
        fields = {
            Field.WORDS: " ".join([*tokens, *repeated(Counter(tokens))]),
            Field.MATH: math,
            Field.TITLE: title_tokens,
        }
        yield Text(fields, brevity(len(tokens), math.count(" ")))


def _words(passages: Sequence[Passage], language: str) -> list[str]:
    prose = (part for passage in passages for part in passage.parts if isinstance(part, str))
    return words.tokens(" ".join(prose), language)
