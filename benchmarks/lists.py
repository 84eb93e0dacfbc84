"""How long it takes to read a pasted list of 1,000 exercises."""

import re
from itertools import cycle, islice

from shared import arguments, milliseconds

from mathgrep.exercises.lists import MAX_EXERCISES, read_list


def main() -> None:
    folder = arguments(__doc__).parse_args().data / "exercises" / "pasted"
    lists = (read_list(path.read_text("utf-8")) for path in sorted(folder.glob("*.txt")))
    texts = islice(cycle([one.text for found in lists for one in found.exercises]), MAX_EXERCISES)
    # A number is changed in each exercise, so that no cache has seen it.
    rows = [f"{at}. " + re.sub(r"\d+", str(at), text, count=1) for at, text in enumerate(texts, 1)]
    pasted = "\n".join(rows)
    taken = milliseconds(lambda: read_list(pasted), 1)
    print(f"{len(read_list(pasted).exercises):,} exercises in {taken:.0f} ms")


if __name__ == "__main__":
    main()
