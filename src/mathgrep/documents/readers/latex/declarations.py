"""Reads the commands that declare statements and boxes, such as `\\newtheorem`.

Each is rewritten as a `\\newenvironment`, so that it reaches other files as any macro does.
"""

import re
from collections.abc import Callable
from functools import partial

from mathgrep.documents.readers.latex.options import first_of, options_in
from mathgrep.formula.notation.tables import each
from mathgrep.formula.tex import Source, macro_table
from mathgrep.formula.tex.primitives import Primitive

STATEMENT = r"\@statement"
"""Begins a statement. Its arguments are the environment's name and the word that it prints."""

_NAME = re.compile(r"[^\s{}\\#%]{1,100}")


def _plain(name: str, title: str) -> str:
    return rf"\newenvironment{{{name}}}{{{STATEMENT}{{{name}}}{{{title}}}}}{{}}"


def _built_on(inner: str, name: str, parameters: str, options: str) -> str:
    return (
        rf"\newenvironment{{{name}}}{parameters}{{\begin{{{inner}}}[{options}]}}{{\end{{{inner}}}}}"
    )


_REWRITTEN = macro_table(
    {
        "newtheorem renewtheorem newframedtheorem newshadedtheorem newproof newdefinition": (
            "s m o m o",
            _plain("#2", "#4"),
        ),
        "spnewtheorem": ("s m o m o m m", _plain("#2", "#4")),
        "newmdtheoremenv": ("o m o m o", _plain("#2", "#4")),
        "mdtheorem": ("o m o m o", _plain("#2", "#4") + _plain("#2*", "#4")),
        "Newassociation": ("m m m", _plain("#1", "#2")),
        "newtcbtheorem renewtcbtheorem NewTcbTheorem RenewTcbTheorem DeclareTcbTheorem": (
            "o m m m m",
            rf"\newenvironment{{#2}}[3][]{{{STATEMENT}{{#2}}{{#3}}"
            r"[title={##2},prefix={#5},label={##3}]}{}"
            rf"\newenvironment{{#2*}}[2][]{{{STATEMENT}{{#2*}}{{#3}}[title={{##2}}]}}{{}}",
        ),
        "newmdenv renewmdenv": ("O{} m", _built_on("mdframed", "#2", "[1][]", "#1,##1")),
        "NewTColorBox RenewTColorBox DeclareTColorBox": (
            "o m m m",
            r"\NewDocumentEnvironment{#2}{#3}{\begin{tcolorbox}[#4]}{\end{tcolorbox}}",
        ),
        "newlist renewlist": ("m m m", r"\newenvironment{#1}{\begin{#2}}{\end{#2}}"),
    }
)


def _rewritten(command: str, source: Source) -> str:
    return "".join(_REWRITTEN[command].pieces(source))


def _with_options(source: Source) -> str:
    """Reads a declaration of thmtools or keytheorems, whose options stand before or after."""
    before, names, after = source.option(), source.argument(), source.option()
    title = first_of(options_in(f"{before or ''},{after or ''}"), ("name", "title", "heading"))
    return "".join(_plain(name, title or name.capitalize()) for name in _NAME.findall(
        names.replace(",", " ")
    ))  # fmt: skip


def _colored_box(source: Source) -> str:
    source.option()
    name, given = source.argument(), (source.option(), source.option())
    parameters = "".join(f"[{one}]" for one in given if one is not None)
    return _built_on("tcolorbox", name, parameters, source.argument())


def _exercise_type(source: Source) -> str:
    """Reads xsim's declaration of a pair of environments."""
    source.argument()
    options = options_in(source.argument())
    return "".join(
        _plain(name, options.get(f"{kind}-name", kind.capitalize()))
        for kind in ("exercise", "solution")
        if (name := options.get(f"{kind}-env"))
    )


_each: Callable[[str, Primitive], dict[str, Primitive]] = partial(each, prefix="\\")
DECLARATIONS: dict[str, Primitive] = {
    **{command: partial(_rewritten, command) for command in _REWRITTEN},
    **_each("declaretheorem newkeytheorem", _with_options),
    **_each("newtcolorbox renewtcolorbox", _colored_box),
    **_each("DeclareExerciseType", _exercise_type),
}
