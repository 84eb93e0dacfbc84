"""A Stack Exchange dump beside the same posts as JSON Lines and as CSV; and the speed of `run`."""

import csv
import os
import re
import time
from collections.abc import Iterable, Iterator
from html import escape
from pathlib import Path
from xml.sax.saxutils import quoteattr

from footprint import footprint, warm_up
from shared import arguments, print_table, read_records, scratch, write_records

import mathgrep
from mathgrep.documents.readers.delimiters import formulas_in
from mathgrep.evaluation import runs
from mathgrep.evaluation.topics import read_topics


def posts(data: Path, copies: int) -> Iterator[dict]:
    """The answers, several times over. Each copy has other numbers, and so some other formulas."""
    answers = read_records(data / "answer-search" / "answers.jsonl.xz")
    for copy in range(copies):
        for number, answer in enumerate(answers, copy * len(answers) + 1):
            text = re.sub(r"\b[3-9]\b", rf"\g<0>{copy or ''}", answer["text"])
            yield {"id": number, "title": answer["title"], "text": text}


def as_html(text: str) -> str:
    parts, position = [], 0
    for formula in formulas_in(text):
        written = escape(text[formula.start : formula.end], quote=False)
        parts += [
            escape(text[position : formula.start], quote=False).replace("\n\n", "</p>\n\n<p>"),
            f'<span class="math-container">{written}</span>',
        ]
        position = formula.end
    rest = escape(text[position:], quote=False).replace("\n\n", "</p>\n\n<p>")
    return f"<p>{''.join(parts)}{rest}</p>\n"


def write_dump(path: Path, records: Iterable[dict]) -> Path:
    with path.open("w", encoding="utf-8") as file:
        file.write('<?xml version="1.0" encoding="utf-8"?>\n<posts>\n')
        for one in records:
            file.write(
                f'  <row Id="{one["id"]}" PostTypeId="1" CreationDate="2014-11-02T10:00:00.000"'
                f' Score="1" Body={quoteattr(as_html(one["text"]))} OwnerUserId="1"'
                f' Title={quoteattr(one["title"])} Tags="|calculus|tag-{one["id"] % 50}|" />\n'
            )
        file.write("</posts>\n")
    return path


def write_table(path: Path, records: Iterable[dict]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, ["id", "title", "text"])
        writer.writeheader()
        writer.writerows(records)
    return path


def indexing(path: Path) -> list[object]:
    location, before = path.with_suffix(".index"), os.times()
    seconds, memory = footprint("index", path, "--index", location)
    processor = sum(os.times()[2:4]) - sum(before[2:4])
    documents, formulas, *_ = mathgrep.Index(location).info()
    figures = documents, formulas, path.stat().st_size / 1e6, seconds, processor, memory
    return [path.name, *(f"{one:,.0f}" if one > 100 else f"{one:.1f}" for one in figures)]


def running(index: mathgrep.Index, path: Path, **options) -> list[str]:
    """Milliseconds for each topic: to search for 1,000 hits, and to write their run as well."""
    topics, times = read_topics(path), []

    def search() -> None:
        for topic in topics:
            index.search(topic.query, k=1000, **options)

    def run() -> None:
        for ranking in runs.run(index, topics, **options):
            list(ranking.as_trec())

    search()  # This loads the kernels and fills the caches.
    for work in search, run:
        start = time.process_time()
        work()
        times.append(f"{1000 * (time.process_time() - start) / len(topics):.0f}")
    return times


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--copies", type=int, default=16, help="of the answers, in the large files")
    options = parser.parse_args()
    warm_up()
    with scratch() as folder:
        data, copies = options.data, options.copies
        files = [
            write_records(folder / "records.jsonl", posts(data, copies)),
            write_table(folder / "table.csv", posts(data, copies)),
            write_dump(folder / "Posts.xml", posts(data, copies)),
            write_dump(folder / "Quarter.xml", posts(data, max(1, copies // 4))),
        ]
        heading = "File", "Posts", "Formulas", "MB", "Seconds", "Processor, s", "Memory, MB"
        print_table(heading, map(indexing, files))
        index = mathgrep.Index(folder / "Posts.index")
        formulas = data / "formula-search" / "arqmath.topics.jsonl"
        titles = data / "answer-search" / "titles.topics.jsonl"
        rows = [
            ["Formulas", *running(index, formulas)],
            ["Titles, by document", *running(index, titles, by="document")],
        ]
        print_table(["1,000 hits, processor ms", "`search`", "`run`"], rows)


if __name__ == "__main__":
    main()
