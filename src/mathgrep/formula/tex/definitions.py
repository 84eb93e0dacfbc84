"""Reads the commands that define macros."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

from mathgrep.formula.notation.tables import each, words
from mathgrep.formula.tex import parameters
from mathgrep.formula.tex.parameters import Parameter
from mathgrep.formula.tex.source import COMMAND, Source, joined
from mathgrep.runtime.regexes import regex

MAX_BODY = 10_000
"""The most characters that a macro's body may have. A longer definition is ignored."""

_REFERENCE = regex(r"\\.|##|#[1-9]")
_DRAWING = regex(
    r"\\(?:math(?:char|accent|palette|code|hexbox)|radical|delimiter|setbox|sbox|[oi]+align|halign"
    r"|fontdimen|catcode|@bsphack)(?![a-zA-Z])"
)
_LONGEST_NAME = 200
_COMMAND_AND_SPACE = regex(r"(\\[a-zA-Z@]++)\s*+")
_CSNAME = regex(r"\\csname\b(.*)\\endcsname")
_BARE_END = regex(r"\\csname *+end([a-zA-Z*]++)\\endcsname|\\end(?!csname)([a-zA-Z]++)")
_FIXED = words(r"begin end \ ( ) [ ] if ifx iftrue iffalse else fi csname endcsname expandafter")
_BRACE = regex(r"[{}]")
_COMMENT_LEFT = regex(r"(?<!\\)%\n[ \t]*+")
_LINE_END = regex(r"\n\s*+")


class Macro(NamedTuple):
    body: str
    parameters: tuple[Parameter, ...] = ()
    final: bool = False
    """Whether the body is a command with its original meaning, even if redefined since."""
    is_outside: bool = False
    """Whether it was defined outside the folder that the user gave."""

    def pieces(self, source: Source) -> list[str]:
        """Reads the arguments, and gives the body with them in their places."""
        return self.filled(self.arguments(source))

    def arguments(self, source: Source) -> list[str]:
        return [value for read in self.parameters if (value := read(source)) is not None]

    def filled(self, arguments: list[str]) -> list[str]:
        values = {"##": "#"} | {f"#{number}": value for number, value in enumerate(arguments, 1)}
        pieces: list[str] = []
        end = 0
        for reference in _REFERENCE.finditer(self.body) if "#" in self.body else ():
            if reference[0] in values:
                pieces += self.body[end : reference.start()], values[reference[0]]
                end = reference.end()
        return [*pieces, self.body[end:]]


TRUE, FALSE = Macro(r"\iftrue", final=True), Macro(r"\iffalse", final=True)
"""The two meanings of a switch, such as `\\newif` makes."""

Table = Mapping[str, Macro]
"""Maps commands to macros. An environment has two entries: `\\begin{name}` and `\\end{name}`."""
Definer = Callable[[Source, Table], Table]
"""A definer reads one definition and, given the macros known so far, returns the new ones."""


def macro_table(rows: Mapping[str, tuple[str, str]]) -> dict[str, Macro]:
    """Builds macros from rows that map names to an xparse argument spec and a body."""
    return {
        "\\" + name: Macro(body, parameters.specified(letters))
        for names, (letters, body) in rows.items()
        for name in names.split()
    }


def newcommand(name: str, body: str, count: str | None = None, default: str | None = None) -> str:
    """Writes a `\\newcommand` from its parts. Without `count`, the body's highest `#n` is used."""
    count = count or max(re.findall(r"#([1-9])", body), default="0")
    return rf"\newcommand{{{name}}}[{count}]{'' if default is None else f'[{default}]'}{{{body}}}"


def command_named(name: str, known: Table) -> str:
    """Returns the command that `\\csname` makes of a name, in which plain macros are expanded."""

    def value(command: re.Match[str]) -> str:
        macro = known.get(command[1])
        return macro.body[:_LONGEST_NAME] if macro else command[1]

    return "\\" + _COMMAND_AND_SPACE.sub(value, name[:_LONGEST_NAME]).strip()


def _name(source: Source, known: Table) -> str:
    source.accept("*")
    source.accept(r"\expandafter")
    name = source.argument().strip()
    if name == r"\csname":
        return command_named(source.until(r"\endcsname"), known)
    return command_named(inner[1], known) if (inner := _CSNAME.fullmatch(name)) else name


def _body(source: Source) -> str:
    """Reads a body onto one line, so that any newline in an expansion comes from an argument."""
    return joined(_LINE_END.sub(" ", part) for part in _COMMENT_LEFT.split(source.argument()))


def _counted(source: Source) -> tuple[Parameter, ...]:
    return parameters.counted(source.option(), source.option())


def _specified(source: Source) -> tuple[Parameter, ...]:
    return parameters.specified(source.argument())


def _delimited(source: Source) -> tuple[Parameter, ...]:
    text: list[str] = []
    if source.scan(_BRACE, text):
        source.position -= 1
    return parameters.delimited(joined(text).replace("%\n", ""))


def _command(
    declared: Callable[[Source], tuple[Parameter, ...]], source: Source, known: Table
) -> Table:
    name, taken = _name(source, known), declared(source)
    return {name: Macro(_body(source), taken)}


def _provided(define: Definer, source: Source, known: Table) -> Table:
    return {name: macro for name, macro in define(source, known).items() if name not in known}


def _let(source: Source, known: Table) -> Table:
    name = _name(source, known)
    source.accept("=")
    meaning = _name(source, known)
    return {
        name: known.get(meaning) or Macro(meaning, final=COMMAND.fullmatch(meaning) is not None)
    }


def _by_name(source: Source, known: Table) -> Table:
    name, taken = command_named(source.argument(), known), _delimited(source)
    return {name: Macro(_body(source), taken)}


def _new_switch(prefix: str, source: Source, known: Table) -> Table:
    name = _name(source, known).removeprefix(r"\if")
    return {
        prefix + name: FALSE,
        rf"\{name}true": Macro(rf"\let{prefix}{name}\iftrue"),
        rf"\{name}false": Macro(rf"\let{prefix}{name}\iffalse"),
    }


def _set_switch(prefix: str, state: Macro | None, source: Source, known: Table) -> Table:
    """Sets a switch to `state` or, without one, to what the next argument says."""
    name = prefix + _name(source, known)
    return {name: state or (TRUE if source.argument().strip().lower() == "true" else FALSE)}


def _operator(source: Source, known: Table) -> Table:
    star = "*" * source.accept("*")
    return {_name(source, known): Macro(rf"\operatorname{star}{{{_body(source)}}}")}


def _paired(codes: str, source: Source, known: Table) -> Table:
    """Reads a paired delimiter of mathtools.

    `codes` names the definition's last arguments in order: `<` is the code before, `(` and `)` are
    the delimiters, `>` is the code after, and `b` is the body.
    """
    name = _name(source, known)
    taken = _counted(source) if "b" in codes else (Source.argument,)
    given = {"b": "#1"} | {code: _body(source) for code in codes}
    body = joined(given.get(code, "") for code in "<(b)>").replace(r"\delimsize", "")
    return {name: Macro(body, (parameters.star_and_size, *taken))}


def _environment(
    declared: Callable[[Source], tuple[Parameter, ...]], source: Source, known: Table
) -> Table:
    name, taken = _name(source, known), declared(source)
    return _begin_and_end(name, taken, _body(source), _body(source))


def _environment_with_body(source: Source, known: Table) -> Table:
    name, taken = _name(source, known), _counted(source)
    opening, _body_goes_here, closing = _body(source).partition(r"\BODY")
    return _begin_and_end(name, taken, opening, closing)


def _begin_and_end(name: str, taken: tuple[Parameter, ...], opening: str, closing: str) -> Table:
    # An environment can be built on another with commands like `\equation` and `\endequation`.
    # One that is a comment only under some condition is read, as any conditional text is.
    is_optional = r"\endcomment" in closing and r"\if" in opening
    if not is_optional and (ending := _BARE_END.search(closing)):
        inner = ending[1] or ending[2]
        bare = rf"\\{re.escape(inner)}(?![a-zA-Z])|\\csname *{re.escape(inner)}\\endcsname"
        opening, found = re.subn(bare, rf"\\begin{{{inner}}}", opening)
        closing = closing.replace(ending[0], rf"\end{{{inner}}}") if found else closing
    return {rf"\begin{{{name}}}": Macro(opening, taken), rf"\end{{{name}}}": Macro(closing)}


def _skipped_environment(source: Source, known: Table) -> Table:
    return _begin_and_end(_name(source, known), (), r"\begin{comment}", r"\end{comment}")


def _minted(ending: str, source: Source, known: Table) -> Table:
    """Reads minted's definition of a command or an environment for code in one language."""
    given, language, _options = source.option(), source.argument(), source.argument()
    name = (given or language + ending).removeprefix("\\")
    if ending == "code":
        return _skipped_environment(Source(f"{{{name}}}"), known)
    return {f"\\{name}": Macro("", parameters.specified("o v"))}


_each = partial(each, prefix="\\")
DEFINERS: dict[str, Definer] = {
    **_each("def gdef edef xdef", partial(_command, _delimited)),
    **_each("@namedef csdef csgdef csedef csxdef", _by_name),
    **_each("newif newboolean newbool", partial(_new_switch, r"\if")),
    **_each("provideboolean providebool", partial(_provided, partial(_new_switch, r"\if"))),
    **_each("setboolean setbool", partial(_set_switch, r"\if", None)),
    **_each("booltrue", partial(_set_switch, r"\if", TRUE)),
    **_each("boolfalse", partial(_set_switch, r"\if", FALSE)),
    **_each("settoggle", partial(_set_switch, r"\iftoggle@", None)),
    **_each("toggletrue", partial(_set_switch, r"\iftoggle@", TRUE)),
    **_each("providetoggle", partial(_provided, partial(_set_switch, r"\iftoggle@", FALSE))),
    **_each("newtoggle togglefalse", partial(_set_switch, r"\iftoggle@", FALSE)),
    **_each("let NewCommandCopy RenewCommandCopy DeclareCommandCopy LetLtxMacro", _let),
    **_each(
        "newcommand renewcommand DeclareRobustCommand newrobustcmd renewrobustcmd",
        partial(_command, _counted),
    ),
    **_each("providecommand providerobustcmd", partial(_provided, partial(_command, _counted))),
    **_each(
        """NewDocumentCommand RenewDocumentCommand DeclareDocumentCommand
        NewExpandableDocumentCommand RenewExpandableDocumentCommand
        DeclareExpandableDocumentCommand""",
        partial(_command, _specified),
    ),
    **_each("ProvideDocumentCommand", partial(_provided, partial(_command, _specified))),
    **_each("DeclareMathOperator", _operator),
    **_each("DeclarePairedDelimiter", partial(_paired, "()")),
    **_each("DeclarePairedDelimiterX", partial(_paired, "()b")),
    **_each("DeclarePairedDelimiterXPP", partial(_paired, "<()>b")),
    **_each("newenvironment renewenvironment", partial(_environment, _counted)),
    **_each(
        "NewDocumentEnvironment RenewDocumentEnvironment DeclareDocumentEnvironment",
        partial(_environment, _specified),
    ),
    **_each("newminted", partial(_minted, "code")),
    **_each("newmintinline", partial(_minted, "inline")),
    **_each("NewEnviron RenewEnviron", _environment_with_body),
    **_each(
        "excludecomment lstnewenvironment DefineVerbatimEnvironment newtcblisting",
        _skipped_environment,
    ),
}
EXPANDING_DEFINERS = frozenset((r"\edef", r"\xdef", r"\csedef", r"\csxdef"))
"""The definers that expand the body at once, so that it may use the macro's earlier meaning."""

DEFINITION = regex(rf"\\(?:{'|'.join(name[1:] for name in DEFINERS)})(?![a-zA-Z@])")


def is_useful(name: str, macro: Macro) -> bool:
    """Whether a definition is worth keeping.

    It is not if it is too long, if it draws a sign (whose name says more than the drawing), or if
    it redefines a command that gives the text its structure.
    """
    if len(macro.body) > MAX_BODY or _DRAWING.search(macro.body):
        return False
    if name.startswith((r"\begin{", r"\end{")):
        return True
    fixed = name in DEFINERS or name[1:] in _FIXED
    return not fixed and COMMAND.fullmatch(name) is not None
