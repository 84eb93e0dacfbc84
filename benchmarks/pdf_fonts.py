"""Compiles chapters of `stacks` and `hott` under many fonts and engines, and scores the PDFs.

It needs TeX Live with its extra fonts.
"""

import re
import shutil
import statistics
import subprocess
from collections.abc import Iterator
from pathlib import Path

from pdf import FEWEST_SYMBOLS, SYMBOL, measure, trees
from shared import arguments, print_table, scratch, unpack

import mathgrep


def _opentype(text: str, math: str, upright: str = "Regular") -> str:
    faces = f"Extension=.otf,UprightFont=*-{upright},ItalicFont=*-Italic,BoldFont=*-Bold"
    return rf"\usepackage{{unicode-math}}\setmainfont{{{text}}}[{faces}]\setmathfont{{{math}.otf}}"


SETTINGS = {
    "pdflatex-lmodern": r"\usepackage[T1]{fontenc}\usepackage{lmodern}",
    "pdflatex-mathpazo": r"\usepackage{mathpazo}\usepackage[scaled=0.95]{helvet}",
    "pdflatex-newtx": r"\usepackage{newtxtext,newtxmath}",
    "pdflatex-fourier": r"\usepackage{fourier}",
    "pdflatex-libertine": r"\usepackage{libertine}\usepackage[libertine]{newtxmath}",
    "pdflatex-stix2": r"\usepackage{stix2}",
    "xelatex-lmodern": r"\usepackage{unicode-math}",
    "xelatex-xits": _opentype("XITS", "XITSMath-Regular"),
    "xelatex-libertinus": _opentype("LibertinusSerif", "LibertinusMath-Regular"),
    "lualatex-pagella": _opentype("Domitian", "texgyrepagella-math", "Roman"),
    "lualatex-erewhon": _opentype("Erewhon", "Erewhon-Math"),
    "lualatex-stix2": _opentype("STIXTwoText", "STIXTwoMath-Regular"),
}
"""Six families, each as a package for pdfTeX and as OpenType fonts for XeTeX or LuaTeX."""
CHAPTERS = {
    "development": {
        "stacks": ["brauer", "fields", "sheaves", "homology", "derham", "topology"],
        "hott": ["equivalences", "logic", "hits", "categories"],
    },
    "test": {
        "stacks": ["modules", "schemes", "dga", "curves", "simplicial", "crystalline"],
        "hott": ["basics", "induction", "hlevels", "homotopy", "setmath", "reals"],
    },
}
"""The settings take the chapters in turn. The reader was not tuned on those of the test."""
_CHARACTERS = 20_000
_HOTT = r"""\documentclass{book}
\usepackage{amssymb,amsmath,amsthm,enumitem,mathtools,xspace,xcolor}
\usepackage{booktabs,array,aliascnt,braket,tikz,etoolbox,comment}
\usepackage[all,2cell,cmtip]{xy}\usetikzlibrary{decorations.pathmorphing,arrows}
%s\providecommand{\mathscr}{\mathcal}
\usepackage{hyperref}\usepackage[capitalize]{cleveref}
\input{macros}
\newcommand{\narrowequation}[1]{$#1$}\newcommand{\narrowbreak}{}\newcommand{\narrowamp}{}
\def\OPTblue{blue}\def\OPTred{red}\def\OPTpurple{purple}\def\OPTspherescolwidth{20pt}
\makeatletter\def\prd@noparens#1{\@tprd{#1}}\def\sm@noparens#1{\@tsm{#1}}\makeatother
"""
"""Its last line removes a `\\mathchoice` by which a source would differ from what is printed."""
_UNBRACED_ALPHABET = re.compile(r"(?<=[_^])\\math[a-z]+\{\w+\}")
_NOT_NEEDED = re.compile(r"^\\(externaldocument|usepackage.*\{(lmodern|fontenc)\}).*", re.MULTILINE)
_BREAK = re.compile(r"^\\(?:(?:sub)?section|begin\{(?:lemma|lem|thm)\})", re.MULTILINE)


def write_source(book: Path, chapter: str, setup: str, folder: Path) -> None:
    """Writes a chapter from its second section on, up to a break after `_CHARACTERS`."""
    text = (book / f"{chapter}.tex").read_text(encoding="utf-8")
    start = [found.start() for found in re.finditer(r"^\\section", text, re.MULTILINE)][1]
    end = _BREAK.search(text, start + _CHARACTERS)
    folder.mkdir(parents=True)
    if book.name == "hott":
        shutil.copy(book / "macros.tex", folder)
        preamble = _HOTT % setup
    else:
        preamble = _NOT_NEEDED.sub("", (book / "preamble.tex").read_text(encoding="utf-8"))
        preamble = preamble.replace(r"\usepackage{hyperref}", r"\usepackage{amssymb}" + setup)
    body = text[start : end.start() if end else text.rindex(r"\section")]
    body = _UNBRACED_ALPHABET.sub(r"{\g<0>}", body).replace("{narrowmultline", "{equation")
    whole = (
        f"\\RequirePackage{{luatex85}}\n{preamble}\\begin{{document}}\n{body}\\end{{document}}\n"
    )
    (folder / "document.tex").write_text(whole, encoding="utf-8")


def compiled(data: Path, part: str, folder: Path) -> Iterator[Path]:
    """Yields the PDFs. TeX goes on after errors, since the packages define some signs twice."""
    for name, chapters in CHAPTERS[part].items():
        with scratch() as work:
            book = unpack(data, name, work)
            for turn, (setting, setup) in enumerate(SETTINGS.items()):
                chapter = chapters[(turn + turn // len(chapters)) % len(chapters)]
                own = folder / f"{name}-{chapter}-{setting}"
                if not own.exists():
                    write_source(book, chapter, setup, own / "source")
                    engine = setting.partition("-")[0]
                    options = "-interaction=batchmode", "-output-directory=..", "document.tex"
                    subprocess.run(
                        [engine, *options], cwd=own / "source", check=False, capture_output=True
                    )
                yield own / "document.pdf"


def share_first(index: mathgrep.Index, path: Path) -> float:
    """The share of the source's formulas whose first hit is identical, or is in this PDF."""
    asked = trees(path.with_name("source"), parsed_only=True)
    longer = [latex for latex in asked if len(SYMBOL.findall(latex)) >= FEWEST_SYMBOLS]
    hits = [hit for latex in longer for hit in index.search(f"\\({latex}\\)", k=1)]
    return sum(hit.score == 1 or path.samefile(hit.path) for hit in hits) / len(longer)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("part", nargs="?", choices=CHAPTERS, default="test")
    parser.add_argument("--keep", type=Path, help="keep the PDFs here, for the next run")
    parser.add_argument("--misses", action="store_true", help="list the formulas that are missed")
    options = parser.parse_args()
    with scratch() as folder:
        paths = list(compiled(options.data, options.part, options.keep or folder))
        rows = []
        for is_pdftex in True, False:  # One index would hold each chapter twice.
            own = [path for path in paths if ("pdflatex" in path.parent.name) == is_pdftex]
            index = mathgrep.Index(":memory:")
            index.add(own)
            for path in own:
                name, _, exact, precision, _ = measure(path, options.misses)
                rows.append((name, exact, share_first(index, path), precision))
    means = []
    for book in "stacks", "hott", "":
        figures = zip(*[row[1:] for row in rows if row[0].startswith(book)], strict=True)
        means.append((f"All of {book or 'both'}", *map(statistics.fmean, figures)))
    print_table(("Document", "Exact", "First", "Precision"), [*rows, *means])


if __name__ == "__main__":
    main()
