"""Parses CommonMark with tables, and the blocks that the various dialects add."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock

from mathgrep.documents.readers.directives import OPTION
from mathgrep.documents.readers.markdown.fences import fence_of

MAX_DEPTH = 40
"""How deeply quotes, directives and lists (two levels each) may nest. Deeper text is dropped."""

_COLONS = re.compile(r"(:{3,}+)(.*)")
_CONTAINER = re.compile(
    r"""
    (?: !!! | \?\?\?\+? | ===[+!]{0,2}(?=[ ]+") ) [ ]++ (?=\S)
      (?P<name> [\w-]*+ ) [\w -]*+ (?: "(?P<title>.*)" )?
    | \[\^ [^\]\s]++ \]: (?P<footnote>.*)
    """,
    re.VERBOSE,
)
_CONTAINER_INDENT = 4


def _colon_fence(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Parses a `:::` fence. Around prose each line is a token, so fences of any length nest."""
    found = _COLONS.match(_line(state, start))
    if not found or silent:
        return bool(found)
    if fence_of(found[1], found[2]).content == "prose":
        state.line = start + 1
        while state.line < end and OPTION.match(_line(state, state.line)):
            state.line += 1
        token = state.push("div", "", 0)
        token.markup, token.info, token.map = found[1], found[2].rstrip(": "), [start, state.line]
        token.content = "\n".join(_line(state, n) for n in range(start + 1, state.line))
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
    token = state.push("container_open", "", 1)
    token.info, token.map = (found["name"] or "").lower(), [start, start + 1]
    token.content = found["title"] or found["footnote"] or ""
    outer, state.blkIndent = state.blkIndent, state.sCount[start] + _CONTAINER_INDENT
    state.line = start + 1
    state.md.block.tokenize(state, start + 1, end)
    state.blkIndent = outer
    state.push("container_close", "", -1)
    return True


def _line(state: StateBlock, number: int) -> str:
    return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]].rstrip()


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
