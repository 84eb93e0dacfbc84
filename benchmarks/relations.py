"""The time of a top 10 for each `--match` and `--rank`, and for the wildcard topics."""

import statistics
from functools import partial

from shared import (
    arguments,
    corpus_files,
    indexed,
    latex_records,
    milliseconds,
    print_table,
    read_records,
)
from speed import ids_and_scores, queries_for

SLOW_STEP = 5
"""The paper's measures take much longer, and are timed on every fifth query."""
WAYS = [
    *(
        {"match": match}
        for match in ("similar", "identical", "same-form", "contains", "equivalent")
    ),
    *({"rank": rank} for rank in ("overlap", "structural", "subexpression")),
]


def main() -> None:
    options = arguments(__doc__, index=True).parse_args()
    files = corpus_files(options.data)
    records = latex_records(options.data)
    # A question mark would be a wildcard, which `equivalent` refuses.
    plain = [rf"\[ {one} \]" for one in queries_for(options.data, records) if "?" not in one]
    del records
    wildcards = read_records(options.data / "formula-search" / "wildcard.topics.jsonl")
    cases = [("", plain[:: SLOW_STEP if "rank" in way else 1], way) for way in WAYS]
    cases += [("Wildcard topics, ", [one["query"] for one in wildcards], way) for way in WAYS[:4]]
    rows, usual = [], None
    with indexed(files, options.index) as index:
        for name, queries, way in cases:
            times = [milliseconds(partial(ids_and_scores, index, one, **way)) for one in queries]
            median = statistics.median(times)
            usual = usual or median
            ((option, value),) = way.items()
            figures = f"{median:.2f}", f"{median / usual:.1f}×", f"{max(times):.0f}"
            rows.append([f"{name}`--{option} {value}`", *figures])
    print_table(["Top 10", "Median, ms", "To the default", "Slowest, ms"], rows)


if __name__ == "__main__":
    main()
