"""Finds the formulas in Markdown that has not been parsed yet.

Code blocks are not known yet. Their dollars may be taken for formulas too, which then vanish with
the block; all that matters here is that no formula begins in code and ends outside it.
"""

import html
import re
from collections.abc import Iterator

from mathgrep.documents.readers.addresses import tex_in_address
from mathgrep.documents.readers.delimiters import Delimited, formulas_in
from mathgrep.documents.readers.markdown.escapes import unescaped

_BARRIER = re.compile(
    r"""
    ^ [ \t>]*+ (?: (?:[-*+]|\d++[.)]) [ ]++ )? (?: `{3,}+ [^`\n]*+ $ | ~{3} | :{3} )
    | \$` (?P<github> [^`]++ ) `\$
    | (?: \{math\} | :math: ) ` (?P<role> [^`]++ ) `
    | (?<![\\`]) (?P<ticks> `{1,4}+ ) (?!`)  # A code span, which ends within its block.
      (?: [^`\n]++ | \n (?! [ \t>]*+ (?:\n|```|~~~) ) | `++ )+? (?P=ticks) (?!`)
    | \\\\\( (?P<inline> (?: (?!\\\\[()]) [^`$\n] )++ ) \\\\\)
    | \\\\\[ (?P<display> (?: (?!\\\\[\[\]]|\n\n) [^`$] )++ ) \\\\\]
    | \{ (?: \{[<%] | % ) [ ]*+ (?P<name> katex | mathjax | math | latex | tex ) \b
      (?: [ ]++ " (?P<argument> [^"\n]++ ) " [ ]*+ /? [>%]\}\}  # A shortcode of Hugo or Liquid.
        | [^{}\n]*+ \}\}?+ (?! \s*+ \\{1,2}[(\[] )  # With delimiters, it is read as any text is.
          (?P<shortcode> (?: [^{$]++ | \{ (?! \{[<%] | %[ ]*+[a-z] ) )++ )
          \{ (?: \{[<%] [ ]*+ / | % [ ]*+ end ) [ ]*+ (?P=name) [ ]*+ [>%]\}\}?+ )
    | (?P<address> https?:// [^\s<>(){}$]*+ (?: (?<=[/?&=]) \$ [^\s<>(){}$]*+ )*+ )
    | <!-- | --> (?=[ ]*+$) | </? (?:code|pre|script|style) \b
    | !\[ (?: [^\[\]]++ | \[ [^\[\]]*+ \] )*+ \]
      \( [ ]*+ (?P<image> (?: [^()\n]++ | \( (?: [^()\n]++ | \( [^()\n]*+ \) )*+ \) )++ ) \)
    | <img (?P<attributes> \s (?: [^<>"']++ | "[^"]*+" | '[^']*+' )++ ) >
    """,
    re.VERBOSE | re.MULTILINE,
)
_SOURCE = re.compile(r"""\ssrc\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|(\S++))""")
_IMAGE_TITLE = re.compile(r'\s"[^"]*+"\s*+\Z')
_ENTITY = re.compile(r"&#?\w++;")
_ESCAPED_BRACKETS = re.compile(
    r"\\\[[\w ,.@-]*+\\\] | \\\((?=[^\W\d_]{3})[\w ,.-]*+\\\)", re.VERBOSE
)
"""Matches brackets that are only escaped for Markdown, as in `[1]` or `(see above)`."""
_RUN_CODE = re.compile(r"(?<!`)`(?:r|\{(?:r|python|julia|ojs)\})[ ][^`]++`")
_UNKNOWN_VALUE = r"{\square}"
"""Stands in a formula for the value of code, which is never run."""


def spans_in(text: str, *, runs_code: bool) -> Iterator[Delimited]:
    """Yields the formulas in order. With `runs_code`, inline code may be a part of one."""
    if not runs_code:
        yield from _spans(text)
        return
    # The code is taken for a number of its own length, so that `$` before it can be a price.
    filled = _RUN_CODE.sub(lambda code: "0" * len(code[0]), text)
    for span in _spans(filled):
        pieces = _RUN_CODE.split(text[span.start : span.end])
        if len(pieces) == 1:
            yield span
        else:
            for formula in _spans(_UNKNOWN_VALUE.join(pieces)):
                source = "" if formula.source == _UNKNOWN_VALUE else formula.source
                yield span._replace(source=source)
                break


def _spans(text: str) -> Iterator[Delimited]:
    position = searched = 0
    while barrier := _BARRIER.search(text, searched):
        searched = barrier.end()
        source = _source(barrier)
        if not source and (barrier["image"] or barrier["attributes"]):
            searched = barrier.start() + 1  # An ordinary picture's caption may hold formulas.
        elif not barrier["address"] or "$" in barrier[0]:
            yield from _delimited(text, position, barrier.start())
            position = barrier.end()
            if source:
                yield Delimited(*barrier.span(), source)
    yield from _delimited(text, position, len(text))


def _source(barrier: re.Match[str]) -> str:
    """Returns the formula in a match of `_BARRIER`, or "" if the match is not a formula."""
    if source := barrier["inline"] or barrier["display"]:
        # An author who doubles the delimiters' backslashes escapes the formula too.
        return re.sub(r"\\([\\_*])", r"\1", source)
    if barrier["image"]:
        return _pictured(_IMAGE_TITLE.sub("", barrier["image"]).strip().removeprefix("<"))
    if barrier["attributes"] and (address := _SOURCE.search(barrier["attributes"])):
        return _pictured("".join(address.groups("")))
    if shortcode := barrier["shortcode"]:
        # The line breaks before the formula tell on which line it stands.
        return shortcode.rstrip().lstrip(" ")
    return barrier["github"] or barrier["role"] or barrier["argument"] or ""


def _pictured(address: str) -> str:
    address = _ENTITY.sub(lambda entity: html.unescape(entity[0]), address.removesuffix(">"))
    return unescaped(tex_in_address(address))


def _delimited(text: str, start: int, end: int) -> Iterator[Delimited]:
    for span in formulas_in(text[start:end]):
        if not _ESCAPED_BRACKETS.match(text, start + span.start):
            source = unescaped(span.source) if span.notation == "latex" else span.source
            yield span._replace(start=start + span.start, end=start + span.end, source=source)
