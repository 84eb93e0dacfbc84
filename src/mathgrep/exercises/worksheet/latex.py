"""Writes a worksheet as a LaTeX document, which needs only the packages of a basic installation."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from mathgrep.exercises.worksheet.printing import escaped, latex_of
from mathgrep.exercises.worksheet.wording import Run, runs_of

if TYPE_CHECKING:
    from mathgrep.exercises.worksheet.sheet import Worksheet

_ROOM = {"none": "0mm", "some": "22mm", "more": "45mm", "most": "90mm"}
_STYLES = {"strong": r"\textbf", "emphasis": r"\emph"}
_PREAMBLE = r"""\documentclass[11pt]{article}
\usepackage[margin=2cm]{geometry}
\usepackage{amsmath,amssymb,graphicx,iftex}
\ifPDFTeX
  \IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
  \usepackage[T1]{fontenc}
\else
  \usepackage{fontspec}
\fi
\setlength{\parindent}{0pt}
\setlength{\lineskiplimit}{3pt}
\setlength{\lineskip}{4pt}
\raggedright
\raggedbottom

\newcommand{\blank}{\underline{\hspace{3.5em}}}
% Shrinks a part of a formula that cannot be broken, if it is wider than the line.
\newsavebox{\fitbox}
\newcommand{\fit}[1]{\sbox{\fitbox}{$\displaystyle #1$}%
  \ifdim\wd\fitbox>.98\linewidth\resizebox{.98\linewidth}{!}{\usebox{\fitbox}}%
  \else\usebox{\fitbox}\fi}
% An exercise stays on one page with its instruction and its room to work.
\interlinepenalty=9999
\makeatletter\@beginparpenalty=10000\makeatother
\newlength{\room}
\newcommand{\work}{\par\nopagebreak\vspace*{\room}}
"""
_MISSING_LETTERS = r"""% pdfLaTeX prints the code of a character that it lacks. To see the
% character, use LuaLaTeX or XeLaTeX, and name a font that has it with \setmainfont.
\newcommand{\character}[2]{\ifPDFTeX\ifcsname u8:\detokenize{#1}\endcsname\else
  \DeclareUnicodeCharacter{#2}{\mbox{[U+#2]}\allowbreak}\fi\fi}"""


def document(sheet: "Worksheet") -> str:
    body = "\n".join([r"\begin{document}", *_questions(sheet), *_key(sheet), r"\end{document}"])
    foreign = sorted({one for one in body if not one.isascii()})
    letters = [rf"\character{{{one}}}{{{ord(one):04X}}}" for one in foreign]
    room = rf"\setlength{{\room}}{{{_ROOM[sheet.room]}}}"
    return "\n".join(
        [_PREAMBLE + room, *[_MISSING_LETTERS] * bool(letters), *letters, "", body, ""]
    )


def _questions(sheet: "Worksheet") -> Iterator[str]:
    yield rf"\section*{{{escaped(sheet.title)}}}"
    yield r"Name \hrulefill\hrulefill\quad Date \hrulefill\null\par\bigskip"
    for at, (instruction, problems) in enumerate(sheet.sections):
        if instruction:
            yield f"\n{{\\bfseries {_text(instruction)}\\par}}\\nopagebreak"
        elif at:
            yield "\n" + r"\hrule\nopagebreak"
        yield rf"\begin{{enumerate}}\setcounter{{enumi}}{{{problems[0].number - 1}}}"
        yield from (rf"\item {_text(problem.text)} \work" for _, problem in problems)
        yield r"\end{enumerate}"
    if not sheet.answers:
        yield from _credits(sheet)


def _key(sheet: "Worksheet") -> Iterator[str]:
    if sheet.answers:
        yield "\n" + r"\clearpage"
        yield rf"\section*{{Answers: {escaped(sheet.title)}}}"
        yield r"\begin{enumerate}"
        for number, problem in sheet.answers:
            yield rf"\item[{number}.] {_text(problem.solution or '')}"
        yield r"\end{enumerate}"
        yield from _credits(sheet)


def _credits(sheet: "Worksheet") -> Iterator[str]:
    if sheet.credits:
        yield "\n" + r"\bigskip{\footnotesize\textbf{Sources}\par\nopagebreak"
        yield from (
            escaped(line).replace("/", r"/\allowbreak{}") + r"\par" for line in sheet.credits
        )
        yield "}"


def _text(markdown: str) -> str:
    return "".join(map(_run, runs_of(markdown)))


def _run(run: Run) -> str:
    if run.kind == "formula":
        return latex_of(run.text) + run.ending
    if run.kind == "break":
        return "\\leavevmode\\newline\n  "
    words = escaped(run.text)
    return f"{_STYLES[run.kind]}{{{words}}}" if run.kind in _STYLES else words
