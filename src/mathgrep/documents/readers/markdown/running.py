"""Reports running text, which may hold figures and the blocks of HTML."""

from collections.abc import Iterator

from mathgrep.documents.readers.boxes import add_caption, add_heading
from mathgrep.documents.readers.markdown.fences import Fence
from mathgrep.documents.readers.markdown.inline import Tag, line_after
from mathgrep.documents.readers.markdown.nesting import Nesting
from mathgrep.documents.readers.parts import Label, Omitted, Part, is_shown, write
from mathgrep.documents.readers.structure.drafts import Break

_FIGURE, _END_OF_FIGURE = Tag("figure", False), Tag("figure", True)
_HEADINGS = {f"h{level}": level for level in range(1, 7)}


def add_text(nesting: Nesting, parts: list[Part | Tag], line: int) -> None:
    """Adds a paragraph or a block of HTML."""
    passages, tag, run = nesting.passages, Tag("p", True), list[Part]()
    for part in [*_with_figures(parts), tag]:
        if not isinstance(part, Tag):
            run.append(part)
            continue
        name = "" if tag.closes else tag.name
        if name == "tr" and (first := next((p for p in run if isinstance(p, Break)), None)):
            run.remove(first)
        if name == "summary":
            nesting.close("details")
            nesting.open(Fence("prose", "details"), run, line, "details")
        elif not any(map(is_shown, run)) and name != "figure":
            nesting.wait([one for one in run if isinstance(one, Label)])
            write(passages, [one for one in run if isinstance(one, Omitted)], line)
        elif name in _HEADINGS:
            add_heading(passages, [*run, *nesting.labels()], _HEADINGS[name], line)
        elif name in ("figure", "figcaption", "caption") and not _is_in_caption(nesting):
            word = "Table" if name == "caption" else "Figure"
            add_caption(passages, [*run, *nesting.labels()], line, word)
        else:
            write(passages, [*run, *nesting.labels()], line)
        passages.end()
        if part.name in ("table", "details"):
            if part.closes:
                nesting.close(part.name)
            else:
                nesting.open(Fence("prose", part.name), [], line, part.name)
        line, tag, run = line_after([*run], line), part, []


def without_tags(parts: list[Part | Tag]) -> list[Part]:
    """The parts of a text that cannot be divided, such as a heading or a cell."""
    return [
        part if not isinstance(part, Tag) else "" if part.name == "figure" else " "
        for part in parts
    ]


def _is_in_caption(nesting: Nesting) -> bool:
    return bool((block := nesting.passages.block) and block.kind == "caption")


def _with_figures(parts: list[Part | Tag]) -> Iterator[Part | Tag]:
    """A picture is a figure if it has a label or stands alone. Others are a part of their text."""
    at = 0
    while at < len(parts):
        part, start = parts[at], at
        at += 1
        if not (isinstance(part, Tag) and part.name == "figure"):
            yield part
        if not (isinstance(part, Tag) and part == _FIGURE):
            continue
        end = parts.index(_END_OF_FIGURE, at)
        at = end + 1
        while at < len(parts) and _is_blank_or_label(parts[at]):
            at += 1
        figure = without_tags(parts[start + 1 : end] + parts[end + 1 : at])
        is_alone = at == len(parts) and all(map(_is_blank_or_label, parts[:start]))
        if is_alone or any(isinstance(one, Label) for one in figure):
            yield from (_FIGURE, *figure, Tag("p", True))
        else:
            yield from figure


def _is_blank_or_label(part: Part | Tag) -> bool:
    return isinstance(part, Label) or (isinstance(part, str) and not part.strip())
