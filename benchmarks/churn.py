"""Ranking quality after half the corpus's records were replaced, beside a fresh build."""

from random import Random

import formula_search
from shared import arguments, corpus_files, print_table, read_records, scratch, write_records

import mathgrep


def main() -> None:
    data = arguments(__doc__).parse_args().data
    records = read_records(*corpus_files(data))
    random = Random(1)
    # At first, half the ids hold other formulas: those of other records, with a term added.
    donors = [one["latex"] for one in records if "latex" in one]
    earlier = [
        {"id": one["id"], "latex": f"{random.choice(donors)}+{random.randrange(10)}"}
        if random.random() < 0.5
        else one
        for one in records
    ]
    with scratch() as folder:
        updated, fresh = mathgrep.Index(folder / "updated"), mathgrep.Index(folder / "fresh")
        updated.add(write_records(folder / "corpus.jsonl", earlier))
        for index in updated, fresh:
            index.add(write_records(folder / "corpus.jsonl", records))
        assert updated.info() == fresh.info()
        after, built = (formula_search.figures(index, data) for index in (updated, fresh))
    print_table(
        ["Measure", "Updated", "Fresh"], ([name, after[name], built[name]] for name in built)
    )


if __name__ == "__main__":
    main()
