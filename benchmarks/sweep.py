"""Moves each constant of the default ranking down and up, and shows what that does to quality."""

from functools import partial
from unittest.mock import patch

import formula_search
from shared import arguments, corpus_files, indexed, print_table

from mathgrep.search import ranking

FACTORS = 0.8, 1.2


def main() -> None:
    options = arguments(__doc__, index=True).parse_args()
    settings = {"as it is": ranking.TUNING}
    for name, value in ranking.TUNING._asdict().items():
        for factor in FACTORS:
            moved = min(value * factor, 1) if value < 1 else value * factor
            settings[f"{name} = {moved:.2f}"] = ranking.TUNING._replace(**{name: moved})
    with indexed(corpus_files(options.data), options.index) as index:
        measure = partial(formula_search.figures, index, options.data)
        rows = {}
        for name, tuning in settings.items():
            with patch.object(ranking, "TUNING", tuning):
                rows[name] = measure()
    print_table(["", *rows["as it is"]], ([name, *row.values()] for name, row in rows.items()))


if __name__ == "__main__":
    main()
