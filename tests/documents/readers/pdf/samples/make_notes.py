"""Prints notes.md with programs other than TeX.

It needs Pandoc 3, Chromium, the `typst` package, and the folder `node_modules` as its argument, in
which `katex` and `mathjax@3` are installed.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import typst

HERE = Path(__file__).parent.resolve()


def convert(target: Path, *options: str) -> None:
    subprocess.run(["pandoc", HERE / "notes.md", "-o", target, *options], check=True)


def make(modules: Path, work: Path) -> None:
    convert(work / "notes.typ")
    typst.compile(work / "notes.typ", output=HERE / "typst.pdf")
    (work / "page.html").write_text("<!DOCTYPE html><meta charset=utf-8>$math$\n$body$")
    for name, option in {
        "katex": f"--katex={modules}/katex/dist/",
        "mathjax": f"--mathjax={modules}/mathjax/es5/tex-chtml-full.js",
        "mathml": "--mathml",
    }.items():
        convert(work / "notes.html", option, f"--template={work}/page.html", "-Mpagetitle=Notes")
        browser = "chromium --headless --no-sandbox --allow-file-access-from-files"
        printing = "--no-pdf-header-footer --virtual-time-budget=8000"
        output = f"--user-data-dir={work}", f"--print-to-pdf={HERE / name}.pdf"
        command = [*browser.split(), *printing.split(), *output, work / "notes.html"]
        subprocess.run(command, check=True, capture_output=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        make(Path(sys.argv[1]).resolve(), Path(folder))
