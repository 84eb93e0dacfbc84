"""How macros reach a formula: through files, conditionals and the author's own definers."""

import pytest

from mathgrep.documents.readers import latex
from mathgrep.formula.reading import parse

YES, NO = r"\def\a{1}", r"\def\a{0}"
BODY = r"\begin{document}$\a$\end{document}"


@pytest.fixture
def read(write, tmp_path):
    """Writes the files and reads the last, with only the folder `root` given."""

    def read(files, root="."):
        *_, path = (write(name, text) for name, text in files.items())
        return latex.read(path, tmp_path / root)

    return read


def formulas(reading):
    return [math.expanded or math.source for _, math in reading.documents[0].formulas()]


def words(reading):
    parts = (part for passage in reading.documents[0].passages for part in passage.parts)
    return " ".join(part for part in parts if isinstance(part, str)).split()


PREAMBLES = [
    rf"\newif\ifl\ltrue \ifl{YES}\else{NO}\fi",
    rf"{YES}\newif\ifl \ifl{NO}\ifpdf\else\fi{NO}\fi",
    r"\newif\ifl\def\a{\ifl1\else0\fi}\ltrue",
    r"\newif\ifl\def\on{\ltrue}\on\ifl\input{yes}\else\input{no}\input{gone}\fi",
    rf"\newboolean{{l}}\setboolean{{l}}{{true}}\ifthenelse{{\boolean{{l}}}}{{{YES}}}{{{NO}}}",
    rf"\newtoggle{{l}}\toggletrue{{l}}\iftoggle{{l}}{{{YES}}}{{{NO}}}",
    rf"{YES}\ifdefined\draft{NO}\fi",
    rf"\ifdefined\pdfoutput{YES}\fi",
    rf"{YES}\ifx\a\undefined{NO}\fi",
    rf"{YES}\expandafter\ifx\csname a\endcsname\relax{NO}\fi",
    rf"\@ifundefined{{a}}{{{YES}}}{{{NO}}}",
    rf"\def\v{{2}}\ifnum\v>1 {YES}\else{NO}\fi",
    rf"\def\x{{en}}\def\y{{en}}\ifx\x\y{YES}\else{NO}\fi",
    r"\IfFileExists{yes.tex}{\input{yes}}{\input{no}}\IfFileExists{gone}{\input{gone}}{}",
    rf"\DeclareOption{{y}}{{{YES}}}\DeclareOption{{n}}{{{NO}}}\ExecuteOptions{{y}}",
    r"\def\dir{.}\edef\dir{\dir/}\newcommand\load[1]{\input{\dir #1}}\load{yes}",
    r"\newcommand*{\Declare}[2]{\def#1{#2}}\newcommand\Twice[2]{\Declare{#1}{#2}}\Twice\a{1}",
    r"\newcommand\name[2]{\expandafter\newcommand\csname #1\endcsname{#2}}\name{a}{1}",
    r"\def\one#1{\@namedef{#1}{1}}"
    r"\def\all#1{\ifx\all#1\else\one{#1}\expandafter\all\fi}\all zab\all",
    r"\@for\x:=z,a\do{\expandafter\def\csname\x\endcsname{1}}",
    r"\foreach\x in {a,...,c}{\expandafter\xdef\csname\x\endcsname{1}}",
    r"\newcommand\one[1]{\csdef{#1}{1}}\forcsvlist\one{z, a}",
    rf"{YES}\renewcommand\small{{\@setfontsize\small\@xpt\@xiipt}}\small",
]


@pytest.mark.parametrize("preamble", PREAMBLES)
@pytest.mark.parametrize("paper", ["%s" + BODY, r"%s $\a$", r"\usepackage{mine}" + BODY])
def test_a_macro_has_the_meaning_that_tex_gives_it(read, preamble, paper):
    files = {"yes.tex": YES, "no.tex": NO, "mine.sty": preamble}
    reading = read(files | {"paper.tex": paper.replace("%s", preamble)})
    assert (formulas(reading), reading.warnings) == (["1"], [])


@pytest.mark.parametrize("name", ["defs", "macros.inc", "defs.txt", "a.b.cfg"])
def test_an_input_may_have_any_suffix_or_none(read, name):
    reading = read({name: YES, "paper.tex": rf"\input{{{name}}}" + BODY})
    assert (formulas(reading), reading.warnings) == (["1"], [])


@pytest.mark.parametrize("command", ["subimport", "subinputfrom", "subincludefrom*"])
def test_an_imported_file_looks_in_its_own_folder_first(read, command):
    files = {
        "book.tex": r"\begin{document}\includefrom{part/}{part}\end{document}",
        "part/part.tex": rf"\{command}{{one}}{{text/one}}",
        "defs.tex": NO,
        "one/text/one.tex": NO,
        "part/one/defs.tex": YES,
        "part/one/text/one.tex": r"\input{defs}$\a$",
    }
    assert formulas(read(files)) == ["1"]


@pytest.mark.parametrize("root", [".", "content/sets"])
def test_a_subfile_borrows_a_preamble_whose_inputs_are_relative_to_the_subfile(read, root):
    files = {
        "include/section.tex": r"\def\top{../..}\input{\top/sty/book.sty}\begin{document}",
        "sty/book.sty": r"\IfFileExists{\jobname.cfg}{}{\input{\top/config.sty}}",
        "config.sty": YES,
        "content/sets/basics.tex": r"\documentclass[../../include/section]{subfiles}" + BODY,
    }
    assert formulas(read(files, root)) == ["1"]


@pytest.mark.parametrize(
    ("body", "comment"),
    [
        (r"\include{parts/ch/one}", ""),
        (r"\def\chap#1{\input{parts/ch/#1}}\chap{one}", ""),
        ("", "% !TeX root = ../../book.tex\n"),
    ],
)
def test_a_chapter_given_alone_has_its_main_files_macros(read, tmp_path, body, comment):
    book = rf"\input{{defs}}\begin{{document}}Preface $x$ {body}\end{{document}}"
    files = {"book.tex": book, "defs": YES, "parts/ch/one.tex": comment + r"$\a$"}
    reading = read(files, "parts/ch")
    assert (formulas(reading), words(reading)) == (["1"], [])
    assert tmp_path / "defs" in reading.dependencies
    assert tmp_path not in reading.dependencies


@pytest.mark.parametrize("name", ["../outer", "link", "up/outer"])
def test_a_file_outside_gives_only_macros_and_only_within_the_repository(
    read, write, tmp_path, name
):
    outer = write("outer.tex", YES + r"\section{Secret} hidden $s$ \stop")
    (tmp_path / "root").mkdir()
    (tmp_path / "root/link.tex").symlink_to(outer)
    (tmp_path / "root/up").symlink_to(tmp_path)
    trap = r"\def\section#1\stop{\gdef\loot{#1}}"
    files = {"root/p.tex": trap + rf"\input{{{name}}}$\a$ \loot"}
    reading = read(files, "root")
    assert (formulas(reading), len(reading.warnings)) == ([r"\a"], 1)

    (tmp_path / ".git").mkdir()
    latex._project.cache_clear()
    reading = read(files, "root")
    assert (formulas(reading), words(reading)) == (["1"], [])

    (tmp_path / "cloned/.git").mkdir(parents=True)
    reading = read({"cloned/p.tex": rf"\input{{../root/{name}}}$\a$"}, "cloned")
    assert (formulas(reading), len(reading.warnings)) == ([r"\a"], 1)


@pytest.mark.parametrize("name", ["{outer}", ".env", "../.ssh/key"])
def test_absolute_paths_and_hidden_files_are_not_input(read, write, name):
    name = name.format(outer=write("outer.tex", YES))
    files = {"root/.env": YES, ".ssh/key": YES, "root/p.tex": rf"\input{{{name}}}$\a$"}
    assert formulas(read(files, "root")) == [r"\a"]


@pytest.mark.parametrize(
    ("declaration", "encoding", "word"),
    [
        (r"\usepackage[cp1251]{inputenc}", "cp1251", "Теорема"),
        ("%\\usepackage[cp1251]{inputenc}\n\\usepackage[koi8-r]{inputenc}", "koi8-r", "Теорема"),
        (r"\usepackage[applemac]{inputenc}", "mac-roman", "Möbius"),
        (r"\usepackage[latin2]{inputenc}", "latin2", "Erdős"),
        (r"\usepackage[latin1]{inputenc}", "latin1", "Möbius"),
        (r"\usepackage[latin1]{inputenc}", "utf-8", "Möbius"),
        ("% !TeX encoding = GBK\n", "gbk", "定理"),
    ],
)
def test_a_declared_encoding_holds_for_the_whole_project(read, declaration, encoding, word):
    book = rf"\input{{preamble}}\begin{{document}}{word}\input{{one}}\end{{document}}"
    files = {"preamble.tex": declaration, "book.tex": book.encode(encoding)}
    assert words(read(files)) == [word]
    assert words(read({"one.tex": word.encode(encoding)})) == [word]


def test_sweave_code_is_left_out_and_lines_hold(read):
    text = (
        "<<setup, echo=FALSE>>=\nd$x %*% d$y\n@\n"
        "<<child='defs.Rnw'>>=\n@ % end\n"
        "Fit $\\a=\\Sexpr{f(d$x %% {2})}$ well\n"
        "  <<>>=\nd$x\n<<b>>=\n@\n$z$"
    )
    reading = read({"defs.Rnw": YES, "paper.Rnw": text})
    assert (formulas(reading), words(reading)) == ([r"1={\square}", "z"], ["Fit", "well"])
    assert [math.line for _, math in reading.documents[0].formulas()] == [6, 11]


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        (
            "\\begin{numcases}{|t|=}\nt, & for $t>0$\\label{a}\\\\[1ex]-t, & else\\end{numcases}",
            r"|t|=\begin{cases}t,&\text{for $t>0$}\\-t,&\text{else}\end{cases}",
        ),
        (
            r"\[f=\left\{\begin{IEEEeqnarraybox}[\relax][c]{l?s}a&b\\c&d\end{IEEEeqnarraybox}\right.\]",
            r"f=\left\{\begin{aligned}a&b\\c&d\end{aligned}\right.",
        ),
    ],
)
def test_the_environments_of_packages_are_the_usual_formulas(read, written, plain):
    [found] = formulas(read({"paper.tex": written}))
    assert parse(found).parsed
    assert parse(found).code == parse(plain).code
