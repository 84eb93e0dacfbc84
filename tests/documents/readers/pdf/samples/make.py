"""Makes the sample PDFs from article.tex and paper.tex. It needs TeX Live and Ghostscript."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

HERE = Path(__file__).parent
AMS = r"\usepackage{amssymb}"
SAMPLES = {
    "pdftex": ("pdflatex", "11pt", AMS),
    "times-columns": ("pdflatex", "twocolumn", r"\usepackage[T1]{fontenc}\usepackage{txfonts}"),
    "dvips": ("latex", "10pt", AMS + r"\usepackage{mathpazo}"),
    "bitmaps": ("pdflatex", "10pt", AMS + r"\pdfmapfile{}\pdfmapline{eufm10 EUFM10 <eufm10.pfb}"),
    "xetex": ("xelatex", "12pt", r"\usepackage{unicode-math}"),
    "paper": ("pdflatex", "10pt", r"\usepackage{microtype}", "paper"),
    "luatex": ("lualatex", "10pt", r"\usepackage{unicode-math}"),
}


def make(name: str, engine: str, options: str, setup: str, source: str = "article") -> None:
    commands = [[engine, "-interaction=batchmode", "-halt-on-error", "main.tex"]]
    if engine == "latex":
        commands += ["dvips", "-q", "main.dvi"], ["ps2pdf", "main.ps"]
    with tempfile.TemporaryDirectory() as folder:
        main = Path(shutil.copy(HERE / f"{source}.tex", folder)).with_name("main.tex")
        main.write_text(rf"\def\options{{{options}}}\def\setup{{{setup}}}\input{{{source}}}")
        for command in commands:
            environment = {**os.environ, "SOURCE_DATE_EPOCH": "0"}
            subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)
        shutil.copy(main.with_suffix(".pdf"), HERE / f"{name}.pdf")


if __name__ == "__main__":
    for sample, recipe in SAMPLES.items():
        make(sample, *recipe)
