"""Reading and indexing whole collections: how much is parsed, how fast, and updates."""

import time
from collections import Counter
from pathlib import Path

from footprint import footprint, megabytes_on_disk, warm_up
from shared import arguments, print_table, scratch, unpack

import mathgrep
from mathgrep.documents.readers import formats
from mathgrep.indexing.files import files_at

TWINS = ("planetmath-tex", "planetmath-html"), ("cp-algorithms", "cp-algorithms-html")
GROWTH = 10


def formulas_by_article(folder: Path) -> Counter[str]:
    counts: Counter[str] = Counter()
    for file in files_at(folder):
        if formats.is_readable(file.path):
            for read, _ in formats.pieces(file.path, file.root):
                counts[file.path.stem] += sum(len(list(one.formulas())) for one in read().documents)
    return counts


def indexing(folder: Path, location: Path) -> list[object]:
    seconds, memory = footprint("index", folder, "--index", location)
    totals = mathgrep.Index(location).info()
    return [
        folder.name,
        f"{totals.documents:,}",
        f"{totals.formulas:,}",
        f"{1 - totals.unparsed / totals.formulas:.2%}",
        f"{seconds:.1f}",
        f"{totals.formulas / seconds:,.0f}",
        f"{memory:.0f}",
        f"{megabytes_on_disk(location):.0f}",
    ]


def updates(folder: Path, location: Path) -> list[list[str]]:
    first, _ = footprint("index", folder, "--index", location)
    unchanged, _ = footprint("index", folder, "--index", location)
    small = folder / "sets.tex"
    small.write_text(small.read_text().replace(r"\section{", r"So $x^{2027}$. \section{", 1))
    changed, _ = footprint("index", folder, "--index", location)
    times = {"First": first, "Unchanged": unchanged, "One small file changed": changed}
    return [[name, f"{seconds:.2f}", f"{seconds / first:.1%}"] for name, seconds in times.items()]


def growth(data: Path, folder: Path) -> list[list[str]]:
    """Each format with its body repeated. The marks are where the body begins and ends."""
    samples = {
        "latex/sets.tex": (r"\section", r"\end{document}"),
        "markdown/phi-function.md": ("\n## ", "\n## "),
        "html-mathjax-source/fft.html": ("<h2", "<h2"),
        "html-wikipedia/Hermitian_matrix.html": ("<h2", "<h2"),
        "cnxml/physics-m58277.cnxml": ("<content>", "</content>"),
        "jats/journal.pone.0118238.xml": ("<body>", "</body>"),
        "mediawiki-xml/sample.xml": ("<page>", "</mediawiki>"),
        "ipynb/01_01_Phugoid_Theory.ipynb": ('  {\n   "cell_type"', '  {\n   "cell_type"'),
    }
    rows = []
    for name, (opening, closing) in samples.items():
        text = (data / "formats" / name).read_text("utf-8")
        start = text.index(opening) + len(opening) * (opening in ("<content>", "<body>"))
        end, path, times = text.rindex(closing), folder / Path(name).name, []
        for copies in 1, GROWTH, GROWTH**2:  # The first only warms up.
            path.write_text(text[:start] + text[start:end] * copies + text[end:], "utf-8")
            began = time.process_time()
            formulas_by_article(path)
            times.append(time.process_time() - began)
        rate = path.stat().st_size / 1e6 / times[2]
        rows.append([name.split("/")[0], f"{rate:.1f}", f"{times[2] / times[1]:.1f}×"])
    return rows


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("names", nargs="*", help="only these collections")
    options = parser.parse_args()
    archives = (options.data / "collections").iterdir()
    names = options.names or sorted(one.name.split(".")[0] for one in archives)
    warm_up()
    with scratch() as folder:
        for name in names:
            unpack(options.data, name, folder)
        heading = "Documents", "Formulas", "Parsed", "Seconds", "A second", "Memory, MB", "Size, MB"
        print_table(["", *heading], [indexing(folder / n, folder / f"{n}.index") for n in names])
        rows = []
        for pair in (pair for pair in TWINS if {*pair} <= {*names}):
            source, html = (formulas_by_article(folder / name) for name in pair)
            both = source.keys() & html.keys()
            a, b = (sum(counts[name] for name in both) for counts in (source, html))
            rows.append([pair[0], f"{len(both):,}", f"{a:,}", f"{b:,}", f"{b / a - 1:+.1%}"])
        print_table(["Formulas found", "Articles", "Source", "HTML", "Difference"], rows)
        if "stacks" in names:
            print_table(
                ["stacks", "Seconds", "Share"], updates(folder / "stacks", folder / "again")
            )
        print_table(["Reader", "MB/s", f"Time at {GROWTH}× the size"], growth(options.data, folder))


if __name__ == "__main__":
    main()
