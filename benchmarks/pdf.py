"""How many of their sources' formulas are read from PDFs, and how long reading a page takes."""

import re
import statistics
import tarfile
import time
from pathlib import Path

from shared import arguments, print_table, scratch

import mathgrep
from mathgrep.documents.readers import pdf
from mathgrep.documents.readers.pdf.pdfium import opened
from mathgrep.formula import parse

SYMBOL = re.compile(r"\\[a-zA-Z]+|[^\s{}^_\\]")
FEWEST_SYMBOLS = 4


def trees(path: Path, *, parsed_only: bool = False) -> dict[str, bytes]:
    found = (one.latex for one in mathgrep.extract(path) if one.parsed or not parsed_only)
    return {latex: parse(latex).code for latex in set(found)}


def absent(asked: dict[str, bytes], among: dict[str, bytes]) -> tuple[float, list[str]]:
    """The share of the longer formulas that have an identical one, and those that have none."""
    longer = [latex for latex in asked if len(SYMBOL.findall(latex)) >= FEWEST_SYMBOLS]
    codes = set(among.values())
    missing = sorted(latex for latex in longer if asked[latex] not in codes)
    return 1 - len(missing) / max(1, len(longer)), missing


def measure(path: Path, lists_misses: bool) -> tuple[str, int, float, float, float]:
    source = path.with_name("source")
    start = time.process_time()
    pdf.read(path, path.parent)
    seconds = time.process_time() - start
    with opened(path) as file:
        pages = file.page_count
    read = trees(path)
    exact, misses = absent(trees(source, parsed_only=True), read)
    for miss in misses if lists_misses else ():
        print(path.parent.name, miss, sep="\t")
    return path.parent.name, pages, exact, absent(read, trees(source))[0], 1000 * seconds / pages


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("sets", nargs="*", default=["generated", "published"])
    parser.add_argument("--misses", action="store_true", help="list the formulas that are missed")
    options = parser.parse_args()
    for name in options.sets:
        with scratch() as folder, tarfile.open(options.data / "pdf" / f"{name}.tar.xz") as archive:
            archive.extractall(folder, filter="data")
            rows = [measure(path, options.misses) for path in sorted(folder.rglob("document.pdf"))]
        _, pages, exact, precision, times = zip(*rows, strict=True)
        means = statistics.fmean(exact), statistics.fmean(precision), statistics.fmean(times, pages)
        shown = [row for row in rows if row[1] > 1]
        heading = "Document", "Pages", "Exact", "Precision", "Milliseconds a page"
        print_table(heading, [*shown, (f"All of `{name}`", sum(pages), *means)])


if __name__ == "__main__":
    main()
