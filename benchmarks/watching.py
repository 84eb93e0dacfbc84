"""`mathgrep serve FOLDER` on 8,000 pages: how soon it answers, and how soon it shows a change."""

import json
import shutil
import statistics
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from urllib.parse import urlencode

from serving import connect, processor_seconds, served
from shared import arguments, print_table, scratch, unpack

EDITS = 9
BURST = 1000
REST_SECONDS = 20


def ask(port: int, name: str, **parameters: object) -> dict:
    with connect(port) as connection:
        connection.request("GET", f"/api/{name}?{urlencode(parameters)}")
        return json.load(connection.getresponse())


def seconds_until(is_so: Callable[[], object], start: float | None = None) -> float:
    start = start or time.perf_counter()
    while not is_so():
        time.sleep(0.05)
    return time.perf_counter() - start


def finds(port: int, word: str) -> bool:
    return bool(ask(port, "search", q=word, k=1)["hits"])


def edit(port: int, page: Path, word: str) -> float:
    """Saves a page by rename, as editors do, soon after the last edit has shown."""
    time.sleep(0.5)
    draft = page.with_name(".draft")
    draft.write_bytes(page.read_bytes().replace(b"</body>", f"<p>{word}</p></body>".encode()))
    draft.replace(page)
    return seconds_until(partial(finds, port, word))


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--folder", type=Path, help="HTML pages to use instead, which are edited")
    parser.add_argument("--index", type=Path, help="their index, if there is one already")
    options = parser.parse_args()
    with scratch() as place:
        folder = options.folder or unpack(options.data, "planetmath-html", place / "pages")
        pages, start = sorted(folder.rglob("*.html")), time.perf_counter()
        with served(options.index or place / "index", folder) as (port, server):

            def documents() -> int:
                return ask(port, "info")["documents"]

            times = {
                "The server answers": seconds_until(partial(ask, port, "info"), start),
                "The first pages can be searched": seconds_until(documents, start),
                "All can": seconds_until(lambda: not ask(port, "status")["indexing"], start),
            }
            time.sleep(5)
            chosen = pages[:: len(pages) // EDITS][:EDITS]
            edits = [edit(port, page, f"edit{time.time_ns()}") for page in chosen]
            times |= {"An edit, median": statistics.median(edits), "An edit, at most": max(edits)}
            before, burst = documents(), folder / "burst"
            burst.mkdir()
            for number in range(BURST):
                (burst / f"{number}.md").write_text(f"Note {number} has $x^2 + {number}$.")
            times[f"{BURST:,} new notes"] = seconds_until(lambda: documents() == before + BURST)
            shutil.rmtree(burst)
            times["Their deletion"] = seconds_until(lambda: documents() == before)
            time.sleep(REST_SECONDS)
            used = -sum(processor_seconds(server).values())
            time.sleep(REST_SECONDS)
            used += sum(processor_seconds(server).values())
            times["Processor time in a minute at rest"] = used * 60 / REST_SECONDS
    print_table(["", "Seconds"], ([name, f"{seconds:.2f}"] for name, seconds in times.items()))


if __name__ == "__main__":
    main()
