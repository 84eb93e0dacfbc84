"""Resolves what can nest or span lines: comments, tags, templates, links and notes."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from msgspec.structs import replace

from mathgrep.documents.readers.wikitext.formulas import TAGS, tagged
from mathgrep.documents.readers.wikitext.marks import (
    CODE,
    GAP,
    LOST_LINE,
    STASHED,
    Aside,
    Stash,
    line_breaks,
)
from mathgrep.documents.readers.wikitext.templates import expansion

MAX_DEPTH = 40
"""How deeply constructs may nest. A deeper opener is read as text."""

_LEFT_OUT = """nowiki pre code source syntaxhighlight includeonly timeline score graph hiero
    imagemap inputbox mapframe templatedata categorytree"""
_CLOSING_TAGS = {
    name: re.compile(rf"</{name}\s*>", re.IGNORECASE) for name in (*TAGS, *_LEFT_OUT.split())
}
_CODE_TAGS = ("pre", "code", "source", "syntaxhighlight")
_BLOCK = re.compile(r"""display\s*+=\s*+["']?block""")
_OPENERS = {"}}": "{{", "]]": "[[", "</ref>": "<ref>"}
# Every branch begins with a literal, which lets the engine skip the text between tokens.
_TOKEN = re.compile(
    r"\[\[(?P<link>[^\[\]{}<\n]*+)\]\]|\[\[(?!\[)|\]\]|\|"
    r"|\{\{\{(?P<parameter>[^{}]*+)\}\}\}|\{\{(?!\{[^{])|\}\}|<!--|</(?P<note_end>(?i:ref))\s*>"
    rf"|<(?P<tag>(?i:ref|{'|'.join(_CLOSING_TAGS)}))(?:[\s/][^<>]*+)?>",
    re.ASCII,
)

_FILE, _CATEGORY = 6, 14
_UNIVERSAL_NAMESPACES = {"file": _FILE, "image": _FILE, "category": _CATEGORY}
_PICTURE = re.compile(r"\.(?:svg|png|jpe?g|gif)\s*$", re.IGNORECASE)
_PICTURE_OPTION = re.compile(r"\s*+(?:\w++\s*+=|\w*+\s*+$)")
_LANGUAGE = re.compile(r"[a-z]{2,3}(?:-[a-z-]+)?|simple")


@dataclass(slots=True)
class _Frame:
    """A construct that is still open, with the text of each of its `|`-separated parts."""

    opener: str
    line: int
    parts: list[list[str]] = field(default_factory=lambda: [[]])

    def texts(self) -> list[str]:
        return ["".join(part) for part in self.parts]


def flattened(text: str, line: int, namespaces: Mapping[str, int], stash: Stash) -> str:
    """Replaces each nested construct with words or a placeholder, and keeps the line count."""
    return _Flattener(text, line, namespaces, stash).run()


class _Flattener:
    def __init__(self, text: str, line: int, namespaces: Mapping[str, int], stash: Stash) -> None:
        self._text, self._position, self._line = text, 0, line
        self._namespaces, self._stash = namespaces, stash
        self._frames = [_Frame("", line)]
        self._never_closed: set[str] = set()

    def run(self) -> str:
        while token := _TOKEN.search(self._text, self._position):
            self._write(self._take(token.start()))
            line, source = self._line, self._take(token.end())
            if source == "|":
                self._frames[-1].parts.append([])
            elif token.lastgroup == "link":
                self._write(self._link(token["link"].split("|"), line))
            elif token.lastgroup == "tag":
                self._tag(token["tag"].lower(), source, line)
            elif token.lastgroup == "parameter":
                self._replace(GAP, line)
            elif token.lastgroup == "note_end":
                self._close("</ref>")
            elif source == "<!--":
                end = self._text.find("-->", self._position)
                self._take(len(self._text) if end < 0 else end + len("-->"))
                self._replace(GAP, line)
            elif source in _OPENERS:
                self._close(source)
            else:
                self._open(source, line)
        self._write(self._take(len(self._text)))
        self._abandon_above(0)
        return "|".join(self._frames[0].texts())

    def _take(self, end: int) -> str:
        taken = self._text[self._position : end]
        self._position = end
        self._line += taken.count("\n")
        return taken

    def _write(self, text: str) -> None:
        self._frames[-1].parts[-1].append(text)

    def _replace(self, text: str, line: int) -> None:
        """Writes the replacement for a construct that began at `line` and ends here."""
        if line < self._line:
            text += LOST_LINE * (self._line - line - line_breaks(text))
        self._write(text)

    def _tag(self, name: str, source: str, line: int) -> None:
        if source.endswith("/>"):
            self._replace(GAP, line)
        elif name == "ref":
            self._open("<ref>", line)
        elif closing := self._closing_tag(name):
            content_line, content = self._line, self._take(closing.start())
            self._take(closing.end())
            if name in TAGS:
                math = tagged(name, content, content_line)
                math = replace(math, display=True) if _BLOCK.search(source) else math
                self._replace(self._stash.put(math), line)
            else:
                self._replace(CODE if name in _CODE_TAGS else GAP, line)
        else:
            self._replace(GAP, line)

    def _closing_tag(self, name: str) -> re.Match[str] | None:
        if name in self._never_closed:  # Looking again each time would take quadratic time.
            return None
        closing = _CLOSING_TAGS[name].search(self._text, self._position)
        if not closing:
            self._never_closed.add(name)
        return closing

    def _open(self, opener: str, line: int) -> None:
        if len(self._frames) > MAX_DEPTH:
            self._replace(opener, line)
        else:
            self._frames.append(_Frame(opener, line))

    def _close(self, closer: str) -> None:
        for depth in range(len(self._frames) - 1, 0, -1):
            frame = self._frames[depth]
            if frame.opener == _OPENERS[closer]:
                self._abandon_above(depth)
                self._frames.pop()
                self._replace(self._resolved(frame), frame.line)
                return
            if frame.opener == "<ref>" or closer == "]]":
                break
        self._write(closer)

    def _abandon_above(self, depth: int) -> None:
        """Turns the constructs above this depth, which were never closed, back into text."""
        while len(self._frames) > depth + 1:
            frame = self._frames.pop()
            self._write(frame.opener + "|".join(frame.texts()))

    def _resolved(self, frame: _Frame) -> str:
        parts = frame.texts()
        if frame.opener == "{{":
            return expansion(parts, frame.line, self._stash)
        if frame.opener == "[[":
            return self._link(parts, frame.line)
        note = "|".join(parts)  # A note without a formula is nearly always a citation.
        return self._stash.put(Aside(note, frame.line)) if STASHED in note else GAP

    def _link(self, parts: list[str], line: int) -> str:
        target, label = parts[0], "|".join(parts[1:])
        prefix, colon, _ = target.strip().partition(":")
        if prefix and colon:
            name = prefix.lower()
            namespace = _UNIVERSAL_NAMESPACES.get(name) or self._namespaces.get(name)
            if namespace == _FILE or _PICTURE.search(target):
                captions = [part for part in parts[1:] if not _PICTURE_OPTION.match(part)]
                return (
                    self._stash.put(Aside(captions[-1], line, is_caption=True)) if captions else GAP
                )
            if namespace == _CATEGORY or (not label and _LANGUAGE.fullmatch(prefix)):
                return GAP
        return label or target.removeprefix(":")
