"""Moves each constant of the default ranking down and up, and shows what that does to quality."""

from collections.abc import Callable
from functools import partial

import answers
import formula_search
from shared import arguments, corpus_files, indexed, print_table, tuned

from mathgrep.search.tuning import TUNING

FACTORS = 0.8, 1.2
BY_FORMULA = "descriptions", "inherited"
"""These play no part in a search by document; `meaning.py` measures them."""


def sweep(group: str, measure: Callable[[], dict[str, float]]) -> None:
    rows = {"as it is": measure()}
    for name, value in getattr(TUNING, group)._asdict().items():
        for factor in () if name in BY_FORMULA else FACTORS:
            moved = min(value * factor, 1) if value < 1 else value * factor
            moved = round(moved) if isinstance(value, int) else moved
            with tuned(group, **{name: moved}):
                rows[f"{name} = {moved:.4g}"] = measure()
    print_table(["", *rows["as it is"]], ([name, *row.values()] for name, row in rows.items()))


def main() -> None:
    options = arguments(__doc__, index=True).parse_args()
    with indexed(corpus_files(options.data), options.index) as index:
        measure = partial(formula_search.figures, index, options.data)
        sweep("shape", measure)
        sweep("credits", measure)
    with indexed([options.data / "answer-search" / "answers.jsonl.xz"]) as index:
        sweep("text", partial(answers.figures, index, options.data))


if __name__ == "__main__":
    main()
