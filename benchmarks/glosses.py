"""How many of the glosses under hits are right, and how many are shown.

Draws the same number of glosses from each English collection, and looks them up in glosses.jsonl.
A gloss that has no label there is printed with its context, to be labelled.

The labels are model-labelled. A gloss is right if it is a noun phrase that truly says what the
symbol or formula stands for at that place. It may be general ("function"), and it may be the plural
that a list shares ("vectors"). A predicate, a misleading fragment, or the name of something else is
wrong.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

from shared import arguments, print_table, read_records, scratch, unpack

from mathgrep.documents.document import Document
from mathgrep.documents.readers import formats
from mathgrep.formula import to_latex
from mathgrep.store.values import key_of
from mathgrep.text import context, glosses
from mathgrep.text.context import ParsedMath

COLLECTIONS = (
    "cp-algorithms", "d2l-en", "fcla-xhtml", "hott", "openstax-algebra", "openstax-physics",
    "planetmath-tex", "plos-jats", "stacks", "wikipedia-xml",
)  # fmt: skip
LABELS = Path(__file__).with_suffix(".jsonl")
DRAWN = 20
FORMULAS = 5000
"""Files are read from each collection until they have this many formulas."""
HALVES = "development", "test"
"""No file is in both. The rules were written after reading glosses from the first."""


class Shown(NamedTuple):
    id: str
    symbol: str
    """It is empty if the gloss is of the whole formula."""
    gloss: str
    document: Document
    formula: ParsedMath
    definition: ParsedMath


def sample(folder: Path, half: str) -> Iterator[tuple[str, Document]]:
    paths = [one for one in sorted(folder.rglob("*")) if one.is_file() and formats.is_readable(one)]
    Random(0).shuffle(paths)
    count = 0
    for path in paths[HALVES.index(half) :: 2]:
        for piece in formats.pieces(path, folder):
            for document in piece.read().documents:
                yield f"{path.relative_to(folder.parent).as_posix()}:{document.name}", document
                count += len(list(document.formulas()))
                if count >= FORMULAS:
                    return


def shown_in(name: str, document: Document) -> Iterator[list[Shown]]:
    """Yields the glosses of each formula."""
    formulas = context.parsed_formulas(document)
    meanings = context.meanings(document, formulas, context.language_of(document))
    for at, (one, meaning) in enumerate(zip(formulas, meanings, strict=True)):
        found = [("", at)] if meaning.gloss else []
        defined = [(formulas[child].formula, child) for child in meaning.legend]
        found += [(to_latex(a.layout), b) for a, b in glosses.legend(one.formula, defined)]
        yield [
            Shown(f"{name}#{at + 1}", symbol, meanings[where].gloss, document, one, formulas[where])
            for symbol, where in found
        ]


def excerpt(document: Document, formula: ParsedMath, width: int = 90) -> str:
    before, after = [], []
    side = before
    for part in document.passages[formula.passage].parts:
        if part is formula.math:
            side = after
        else:
            side.append(part if isinstance(part, str) else f"${context.parse(part).latex[:30]}$")
    return f"{''.join(before)[-width:]}«{formula.formula.latex[:160]}»{''.join(after)[:width]}"


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--half", choices=HALVES, default="test")
    parser.add_argument("--unpacked", type=Path, help="a folder that has the collections unpacked")
    options = parser.parse_args()
    labels = {
        (one["id"], one["symbol"], one["gloss"]): one["right"] for one in read_records(LABELS)
    }
    rows = []
    for name in COLLECTIONS:
        with scratch() as empty:
            root = options.unpacked
            folder = root / name if root else unpack(options.data, name, empty)
            formulas = [own for one in sample(folder, options.half) for own in shown_in(*one)]
        shown = [one for own in formulas for one in own]
        # Drawing by hash keeps most of a draw, and so of its labels, when the rules change.
        drawn = sorted(shown, key=lambda one: key_of(f"{one.id} {one.symbol}".encode()))[:DRAWN]
        verdicts = [labels.get(one[:3]) for one in drawn]
        for one in (one for one in drawn if one[:3] not in labels):
            record = {"id": one.id, "symbol": one.symbol, "gloss": one.gloss, "right": None}
            record["formula"] = excerpt(one.document, one.formula)
            if one.symbol:
                record["definition"] = excerpt(one.document, one.definition)
            print(json.dumps(record, ensure_ascii=False))
        counts = len(formulas), sum(map(bool, formulas)), len(shown)
        rows.append([name, *counts, *map(verdicts.count, (True, False, None))])
    totals = ["All", *map(sum, zip(*(row[1:] for row in rows), strict=True))]
    heading = "Collection", "Formulas", "With a gloss", "Glosses", "Right", "Wrong", "Unlabelled"
    print_table(heading, [*rows, totals])


if __name__ == "__main__":
    main()
