"""How well descriptions are found, and what each feature or a full parser adds.

Needs the `train` extra.
"""

import json
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from zlib import crc32

import numpy as np
from shared import arguments, print_table, read_records
from train_descriptions import Corpus, Paragraph, training_records

from mathgrep.documents.document import Document
from mathgrep.documents.readers import formats
from mathgrep.documents.readers.text import passages_of
from mathgrep.text.descriptions import describe, features, linear

# spaCy's models are not on PyPI, so it may live in an environment of its own.
PARSE = """
import json, sys, spacy
nlp = spacy.load("en_core_web_sm", exclude=["ner", "lemmatizer"])
texts = nlp.pipe(spacy.tokens.Doc(nlp.vocab, words) for words in json.load(sys.stdin))
json.dump([[(word.head.i, word.dep_, word.tag_) for word in text] for text in texts], sys.stdout)
"""


def extracted(records: list[dict]) -> Iterator[dict]:
    for record in records:
        document = Document(passages_of(record["text"]))
        for (_, math), found in zip(document.formulas(), describe(document.passages), strict=True):
            texts = [one.text for one in found]
            yield {"document": record["id"], "source": math.source, "descriptions": texts}


def parser_features(paragraph: Paragraph, parse: list[list]) -> Iterator[list[int]]:
    """The path between formula and phrase in the dependency tree, and how the phrase fits it."""
    heads, relations, tags = zip(*parse, strict=True)

    def ancestry(at: int) -> list[int]:
        return [at] if heads[at] == at else [at, *ancestry(heads[at])]

    for formula, first, last in paragraph.pairs[["formula", "first", "last"]].tolist():
        phrase = range(first, last + 1)
        tops = [at for at in phrase if heads[at] == at or heads[at] not in phrase]
        above = ancestry(formula), ancestry(tops[-1])
        common = set(above[0]) & set(above[1])
        path = [[relations[at] for at in side if at not in common] for side in above]
        facts = (
            (bool(common), sum(map(len, path))),
            path,
            relations[formula],
            relations[tops[-1]],
            len(tops),
            tags[first - 1 : first + 1],
            tags[last : last + 2],
        )
        yield [crc32(repr(fact).encode()) % (1 << features.BITS) for fact in enumerate(facts)]


def with_parser(corpus: Corpus, python: Path) -> np.ndarray:
    texts = [
        [
            "X" if at in tokens.formulas else word.replace(" ", "") or "\n"
            for at, word in enumerate(tokens.written)
        ]
        for _, tokens, _ in corpus.paragraphs
    ]
    output = subprocess.check_output([python, "-c", PARSE], input=json.dumps(texts), text=True)
    parsed = map(parser_features, corpus.paragraphs, json.loads(output))
    return np.hstack([corpus.columns, [row for rows in parsed for row in rows]], dtype=np.int32)


def speed(folder: Path) -> list[object]:
    documents = [
        document
        for path in sorted(folder.rglob("*"))
        if path.is_file() and formats.is_readable(path)
        for piece in formats.pieces(path, folder)
        for document in piece.read().documents
    ]
    start = time.process_time()
    found = [one for document in documents for one in describe(document.passages)]
    seconds = time.process_time() - start
    return [folder.name, len(found), sum(map(bool, found)), seconds, 1e6 * seconds / len(found)]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--ablations", action="store_true", help="train without each feature")
    parser.add_argument("--parser", type=Path, help="a Python that has spaCy and en_core_web_sm")
    parser.add_argument("--time", type=Path, nargs="+", help="folders of documents to describe")
    options = parser.parse_args()
    records = read_records(options.data / "descriptions" / "dev.jsonl")
    dev = Corpus(records, linear.shipped("tagger"), options.data)
    figures = dev.scorer["score"](records, extracted(records))
    print_table(
        ["dev.jsonl", "Precision", "Recall", "F1"],
        [[match, *measures.values()] for match, measures in figures.items()],
    )
    if options.time:
        heading = "Collection", "Formulas", "Described", "CPU seconds", "µs a formula"
        print_table(heading, map(speed, options.time))
    if not (options.ablations or options.parser):
        return
    train = Corpus(training_records(options.data), linear.shipped("tagger"), options.data)

    def trial(name: str, columns: np.ndarray, dev_columns: np.ndarray) -> list[object]:
        threshold, *validated = train.cross_validate(columns)
        weights = train.train(columns, np.arange(len(columns)))
        scores = linear.scores(np.ascontiguousarray(dev_columns), weights)[:, 0]
        return [name, *validated, *dev.f1(scores - threshold)]

    rows = [trial("all", train.columns, dev.columns)]
    if options.parser:
        both = (with_parser(corpus, options.parser) for corpus in (train, dev))
        rows.append(trial("with a full parser's", *both))
    if options.ablations:
        names = np.array([name for name, group in features.FEATURES.items() for _ in group])
        for name in features.FEATURES:
            both = (corpus.columns[:, names != name] for corpus in (train, dev))
            rows.append(trial(f"without {name}", *both))
    print_table(["Features", "Exact, CV", "Overlap, CV", "Exact, dev", "Overlap, dev"], rows)


if __name__ == "__main__":
    main()
