"""Whether labels, exercises and named statements are found as five books' own markup has them."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from random import Random

import markup
from shared import arguments, indexed, print_table, scratch, unpack

import mathgrep

BOOKS = "stacks", "hott", "d2l-en", "openstax-algebra", "openstax-physics"
NAMED = (
    ("definition of flat module", "definition", "algebra.tex", "definition-flat"),
    ("Nakayama's lemma", "theorem", "algebra.tex", "lemma-NAK"),
)
"""Queries on stacks, each with its kind, and the file and the label of the statement it means."""
DEPTH = 100
COMPARED_WORDS = 12


def has_words(text: str, wanted: str) -> bool:
    """Whether a text has the first words of another. Markup may split a word, or join two."""
    words = re.findall(r"[a-z]{3,}", wanted.lower())[:COMPARED_WORDS]
    return all(word in text.lower() for word in words)


def agrees(text: str | None, wanted: str | None) -> bool:
    """Where the book has no instruction or no solution, a hit must have none."""
    return not text if wanted is None else bool(text) and has_words(text, wanted)


def label_verdicts(hit, label: str, meant: list[markup.Labelled]) -> tuple[bool, bool, bool]:
    """Is the hit what the label names, has it that kind too, and that section too?"""
    meant = meant if hit and hit.label == label else []
    of_kind = [one for one in meant if one.kind in (None, hit.kind)]
    is_placed = any(has_words("".join(hit.section[-1:]), one.heading) for one in of_kind)
    return bool(meant), bool(of_kind), is_placed


def exercise_verdicts(hit, exercise: markup.Exercise) -> tuple[bool, bool, bool]:
    if not hit:
        return False, False, False
    instructed = agrees(hit.instruction, exercise.instruction)
    solved = agrees(hit.solution, exercise.solution)
    return instructed, solved, instructed and solved


def by_label(book: Path) -> dict[str, list[markup.Labelled]]:
    """Several files of a book may use one label, and then any of those is a right first hit."""
    meant = defaultdict(list)
    for one in markup.labelled(book):
        meant[one.label].append(one)
    return meant


def first_hit(index: mathgrep.Index, query: str, **options):
    return next(iter(index.search(query, k=1, **options)), None)


def sampled(items: Iterable, most: int | None) -> list:
    items = list(items)
    return Random(0).sample(items, most) if most and most < len(items) else items


def shares(verdicts: list[tuple[bool, ...]]) -> list[int | float]:
    return [len(verdicts), *(sum(column) / len(verdicts) for column in zip(*verdicts, strict=True))]


def label_figures(index: mathgrep.Index, book: Path, most: int | None) -> list[int | float]:
    labels = sampled(by_label(book).items(), most)
    return shares([label_verdicts(first_hit(index, one), one, meant) for one, meant in labels])


def exercise_figures(index: mathgrep.Index, book: Path, most: int | None) -> list[int | float]:
    verdicts = []
    for one in sampled(markup.exercises(book), most):
        hit = first_hit(index, one.label, kind="exercise", in_=one.path)
        verdicts.append(exercise_verdicts(hit, one))
    return shares(verdicts)


def rank_of(index: mathgrep.Index, query: str, kind: str, file: str, label: str) -> int | str:
    hits = enumerate(index.search(query, k=DEPTH, kind=kind), 1)
    ranks = (rank for rank, hit in hits if hit.label == label and Path(hit.path).name == file)
    return next(ranks, f"over {DEPTH}")


def main() -> None:
    parser = arguments(__doc__, index=True)
    parser.add_argument("books", nargs="*", default=BOOKS, help=f"any of {', '.join(BOOKS)}")
    parser.add_argument("--unpacked", type=Path, help="a folder that has the books unpacked")
    parser.add_argument("--sample", type=int, help="try only this many labels and exercises a book")
    options = parser.parse_args()
    labels, exercises, named = [], [], []
    for name in options.books:
        with scratch() as folder:
            unpacked = options.unpacked
            book = unpacked / name if unpacked else unpack(options.data, name, folder)
            with indexed([book], options.index and options.index / name) as index:
                labels.append([name, *label_figures(index, book, options.sample)])
                if name.startswith("openstax"):
                    exercises.append([name, *exercise_figures(index, book, options.sample)])
                if name == "stacks":
                    named = [[*query[:2], rank_of(index, *query)] for query in NAMED]
    print_table(["Book", "Labels", "First hit", "With its kind", "And its section"], labels)
    print_table(["Book", "Exercises", "Instruction", "Solution", "Both"], exercises)
    print_table(["Query on stacks", "Kind", "Rank of the statement"], named)


if __name__ == "__main__":
    main()
