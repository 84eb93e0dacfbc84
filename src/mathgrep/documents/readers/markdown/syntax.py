"""Parses CommonMark with tables, and the extensions of the various dialects."""

import re
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock

from mathgrep.documents.readers.directives import CODE_DIRECTIVES, OPTION, UNTITLED

MAX_DEPTH = 40
"""How deeply quotes, directives and lists (two levels each) may nest. Deeper text is dropped."""

_PROSE_DIRECTIVES = re.compile(
    r"""
    admonition | attention | caution | danger | error | hint | important | note | seealso | tip
    | warning | aside | margin | sidebar | topic | epigraph | pull-quote | highlights | rubric
    | card | dropdown | toggle | div | container | only | glossary | grid(-item(-card)?)?
    | tab(-set|-item|bed|s)? | figure(-md)? | (list-|csv-)?table | block2? | (prf:|ad-).+
    | (exercise|solution)(-start)? | theorem | lemma | corollary | proposition | conjecture
    | definition | example | hypothesis | proof | remark
    """,
    re.VERBOSE,
)
_INFO = re.compile(r"\s*+(?P<brace>\{)?(?P<name>[\w:=-]*+)(?:[^}]*+\})?(?P<argument>.*)")

_COLONS = re.compile(r"(:{3,}+)(.*)")
_CONTAINER = re.compile(
    r"""
    (?: !!! | \?\?\?\+? | ===[+!]{0,2}(?=[ ]+") ) [ ]++ (?=\S) [\w -]*+ (?: "(?P<title>.*)" )?
    | \[\^ [^\]\s]++ \]: (?P<footnote>.*)
    """,
    re.VERBOSE,
)
_CONTAINER_INDENT = 4

_INLINE_EXTENSIONS = re.compile(
    r"""
    (?: \{ (?:cite[\w:]*+|(?:prf:|num|eq)?ref|eq|doc|download) \}
      | : (?:cite[a-z]*+|(?:num|eq)?ref|(?:eq)?label|width|height|begin_tab|end_tab) : )
      (?: ` (?: (?P<caption>[^`<]++) <[^`]*+ | [^`]*+ ) ` )?  # A reference or a label.
    | (?: \{[a-z:-]++\} | :[a-z]++: ) (?=`)                   # Any other role's name.
    | `(?:r|\{(?:r|python|julia|ojs)\}) [ ] [^`]*+ `          # Code that is run.
    | \{ :?[ ]*+ (?: [\#.][a-zA-Z] | [\w-]++=["'\w] ) [^{}\n]*+ \}  # Attributes.
    | \{\{ [^{}]*+ \}\} | \{% [^{}]*+ \}                      # Templates and shortcodes.
    | < [a-z]++ :// [^\s<>]*+ >
    | !\[\[ [^\[\]]*+ \]\]
    | \[\[ (?: [^\[\]|]*+ \| )? (?P<page> [^\[\]]++ ) \]\]
    | \[ (?: \^ | -?@ ) [^\[\]]++ \]                          # A footnote or a citation.
    | \\@ref\( [\w:-]++ \) | (?<!\w) @(?:eq|fig|tbl|sec|thm|lem|def)- [\w-]++
    | \A \[ (?: ![\w-]++ | [ xX] ) \] [+-]? (?=\s|\Z)         # A callout's kind, or a task's box.
    | %% (?: [^%]++ | %(?!%) )*+ %% | \A (?: %[ ].*+ \n? )++  # Comments.
    | ^ \( [^()\s]++ \)= $ | ^ \+\+\+ .*                      # MyST's targets and breaks.
    | (?<=\ufdd1) [ ]+ \( [\w:-]++ \) [ ]*+ \Z                # A label after a placeholder.
    | (?<!\\) \\++ (?=\ufdd0)                                 # It would escape a placeholder.
    | == (?P<highlight> [^=\s] [^=\n]*+ ) (?<!\s) ==
    """,
    re.VERBOSE | re.MULTILINE,
)
"""Matches the dialects' inline markup. All of a match is dropped, except for a named group."""

Content = Literal["math", "tex", "prose", "code"]


def without_extensions(text: str) -> str:
    """Removes the dialects' inline markup, which CommonMark would take for words."""
    return _INLINE_EXTENSIONS.sub(
        lambda found: found[found.lastgroup] if found.lastgroup else "", text
    )


def fence_of(marker: str, info: str) -> tuple[Content, str]:
    """Returns a fence's kind of content, and the title or formula text on its first line."""
    found = _INFO.match(info)
    assert found, "every part of the pattern is optional"
    name, argument = found["name"].lower(), found["argument"].strip()
    if name == "math":
        return "math", argument if found["brace"] else ""
    if name in ("=latex", "=tex") or (name, argument) == ("raw", "latex"):
        return "tex", ""
    if marker.startswith(":"):
        is_prose = not CODE_DIRECTIVES.fullmatch(name)
    else:
        is_directive = found["brace"] or name.startswith("ad-")
        is_prose = bool(is_directive and _PROSE_DIRECTIVES.fullmatch(name))
    return "prose" if is_prose else "code", "" if UNTITLED.fullmatch(name) else argument


def count_options(lines: list[str]) -> int:
    """How many of the first lines in a directive are its options."""
    if lines[0] == "---" and "---" in lines[1:]:
        return lines.index("---", 1) + 1
    return next((n for n, line in enumerate(lines) if not OPTION.match(line.lstrip())), len(lines))


def _colon_fence(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Parses a `:::` fence. Around prose it is only a divider, so fences of any length nest."""
    found = _COLONS.match(_line(state, start))
    if not found or silent:
        return bool(found)
    content, title = fence_of(found[1], found[2])
    if content == "prose":
        _push_title(state, start, title.rstrip(":"))
        state.line = start + 1
        while state.line < end and OPTION.match(_line(state, state.line)):
            state.line += 1
    else:
        _push_fence(state, start, end, found[1], found[2])
    return True


def _comment(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Parses an Obsidian comment, which stands between two lines of `%%`."""
    found = _line(state, start) == "%%"
    if found and not silent:
        _push_fence(state, start, end, "%%", "")
    return found


def _container(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Parses an admonition, a tab or a footnote, whose indented content is not code."""
    found = _CONTAINER.match(_line(state, start))
    if not found or silent:
        return bool(found)
    state.push("container_open", "", 1)
    _push_title(state, start, found["title"] or found["footnote"] or "")
    outer, state.blkIndent = state.blkIndent, state.sCount[start] + _CONTAINER_INDENT
    state.line = start + 1
    state.md.block.tokenize(state, start + 1, end)
    state.blkIndent = outer
    state.push("container_close", "", -1)
    return True


def _line(state: StateBlock, number: int) -> str:
    return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]].rstrip()


def _push_title(state: StateBlock, line: int, title: str) -> None:
    token = state.push("inline", "", 0)
    token.content, token.map = title, [line, line + 1]


def _push_fence(state: StateBlock, start: int, end: int, marker: str, info: str) -> None:
    last = next((n for n in range(start + 1, end) if _line(state, n).startswith(marker)), end)
    token = state.push("fence", "", 0)
    token.markup, token.info, token.map = marker, info, [start, last]
    token.content = state.getLines(start + 1, last, state.sCount[start], True)
    state.line = min(last + 1, end)


def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": MAX_DEPTH}).enable(["table", "strikethrough"])
    for rule in (_colon_fence, _comment, _container):
        interrupted = ["paragraph", "reference", "blockquote", "list"]
        parser.block.ruler.before("fence", rule.__name__, rule, {"alt": interrupted})
    # The walker parses inline text itself, after removing the dialects' markup. Autolinks are off
    # because they are not words, and decoding their percent escapes could forge a placeholder.
    return parser.disable(["inline", "autolink"])


PARSER = _parser()
