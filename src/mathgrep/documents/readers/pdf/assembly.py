"""Makes one document of the paragraphs of all the pages."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import takewhile

from msgspec.structs import replace

from mathgrep.documents.document import CELL_BREAK, Document, Math
from mathgrep.documents.kinds import KIND_OF_WORD
from mathgrep.documents.readers.passages import Passages
from mathgrep.documents.readers.pdf.paragraphs import LINE_END, Paragraph, Words

_EDGE = 0.13
"""Running heads and page numbers stand within this share of the page's top or bottom."""
_LARGER = 1.12
_LONGEST_HEADING = 150
_SECTION_NUMBER = re.compile(r"§? ?((?:\d{1,3}|[A-Z](?=\.))(?:\.\d{1,3})*)\.?\s+")
_PAGE_NUMBER = re.compile(r"[-– ]*(?:\d+|[ivxlc]+)(?: ?/ ?\S+)?[-– ]*")
_HYPHENATED = re.compile(r"(\w+)[-‐]\n(\w+)")
_COMPOUND = re.compile(r"\w+-\w+")
_BETWEEN_IDEOGRAPHS = re.compile("(?<=[\u3000-\u9fff\uff00-\uffef])\n(?=[\u3000-\u9fff])")
_FILE_NAME = re.compile(r"\.\w{2,4}$|^untitled", re.IGNORECASE)


def document_of(paragraphs: list[Paragraph], stated_title: str) -> Document:
    sizes: Counter[float] = Counter()
    for one in paragraphs:
        sizes[one.size] += len(_text(one))
    body = max(sizes, key=sizes.__getitem__, default=0)
    paragraphs = list(_joined(_without_running_heads(paragraphs, body), body))
    compounds = {word.lower() for one in paragraphs for word in _COMPOUND.findall(_text(one))}
    title = _title(paragraphs, body)
    passages, is_in_table = Passages(), False
    for one in paragraphs:
        passages.page = one.page
        parts = [_mended(part, compounds) for part in one.parts]
        is_row = CELL_BREAK in _text(one)
        if is_in_table and not is_row:
            passages.close()
        elif is_row and not is_in_table:
            passages.open("table")
        if is_in_table := is_row:
            _add_row(passages, parts)
        elif _is_heading(one, body):
            _add_heading(passages, one, parts)
        elif all(isinstance(part, Words) and part.style == "code" for part in parts):
            passages.omitted("code")
        else:
            passages.item(one.marker, 1 if one.marker else 0)
            _add(passages, parts)
            passages.end()
    stated = "" if _FILE_NAME.search(stated_title) else stated_title
    return Document(passages.finish(), title=title or stated or None)


def _text(paragraph: Paragraph) -> str:
    return "".join([part.text for part in paragraph.parts if isinstance(part, Words)])


def _without_running_heads(paragraphs: list[Paragraph], body: float) -> list[Paragraph]:
    """Drops page numbers, and the lines at a page's edge that recur on other pages."""
    extents: dict[int, tuple[float, float]] = {}
    for one in paragraphs:
        top, bottom = extents.get(one.page, (1, 0))
        extents[one.page] = min(top, one.bottom), max(bottom, one.top)
    alike: dict[tuple[str, int], list[Paragraph]] = defaultdict(list)
    dropped = set()
    for one in paragraphs:
        top, bottom = extents[one.page]
        is_outermost = one.top < top or one.bottom > bottom
        text = _text(one)
        if is_outermost and _PAGE_NUMBER.fullmatch(text) and len(one.parts) == 1:
            dropped.add(id(one))
        elif one.lines <= 2 and one.size < _LARGER * body and text.strip(".,; "):
            if one.bottom < _EDGE or one.top > 1 - _EDGE or (is_outermost and re.search(r"^\d+ | \d+$", text)):
                alike[re.sub(r"[\d\s]+", "", text), round(one.top * 100)].append(one)
    heights: Counter[int] = Counter()
    for (_, height), same in alike.items():
        heights[height] += len(same) * (len(same) > 1)
    for (_, height), same in alike.items():
        # A head that changes with the section is known by standing where the others do.
        if heights[height] >= max(2, len(extents) / 4):
            dropped.update(map(id, same))
    return [one for one in paragraphs if id(one) not in dropped]


def _joined(paragraphs: list[Paragraph], body: float) -> Iterator[Paragraph]:
    """Joins a paragraph that goes on in the next column or page. Footnotes between them follow it."""
    held: list[Paragraph] = []
    for one in paragraphs:
        if held and held[0].is_open:
            first = held[0]
            if one.size < 0.95 * first.size and one.page == first.page and one.top > first.top:
                held.append(one)
                continue
            is_elsewhere = one.page > first.page or one.top < first.bottom
            opening = one.parts[0]
            goes_on = isinstance(opening, Words) and opening.text[:1].islower()
            if is_elsewhere and goes_on and one.size == first.size and not one.marker:
                if isinstance(ending := first.parts[-1], Words) and isinstance(opening, Words):
                    seam = [Words(ending.text + LINE_END + opening.text, ending.style)]
                    first.parts[-1:] = [*seam, *one.parts[1:]]
                else:
                    first.parts.extend([Words(" ", ""), *one.parts])
                held[0] = replace(first, is_open=one.is_open, lines=first.lines + one.lines)
                continue
        yield from held
        held = [one]
    yield from held


def _mended(part: Words | Math, compounds: set[str]) -> Words | Math:
    """Joins the lines. A hyphen at a line's end stays if the document has the word with one."""
    if isinstance(part, Math) or LINE_END not in part.text:
        return part

    def whole(found: re.Match[str]) -> str:
        compound = f"{found[1]}-{found[2]}"
        is_broken = found[2][0].islower() or found[0].isupper()
        return found[1] + found[2] if is_broken and compound.lower() not in compounds else compound

    text = _HYPHENATED.sub(whole, part.text) if "-\n" in part.text else part.text
    text = _BETWEEN_IDEOGRAPHS.sub("", text).replace("-\n", "-")
    return Words(text.replace(LINE_END, " "), part.style)


def _title(paragraphs: list[Paragraph], body: float) -> str:
    """The largest words on the first page, if they are larger than the text."""
    first_page = takewhile(lambda one: one.page == paragraphs[0].page, paragraphs)
    worded = [one for one in first_page if len(_text(one).strip()) > 3 and one.lines < 5]
    size = max((one.size for one in worded), default=0)
    largest = list(takewhile(lambda one: one.size == size, worded[[o.size for o in worded].index(size) :])) if worded else []
    if size < _LARGER * body or _SECTION_NUMBER.match(_text(largest[0])):
        return ""
    words = (
        part.text if isinstance(part, Words) else f"${part.source}$"
        for one in largest[:3]
        for part in (*one.parts, Words(" ", ""))
    )
    return " ".join("".join(words).split())


def _is_heading(one: Paragraph, body: float) -> bool:
    text = _text(one).strip()
    if one.lines > 3 or not 1 < len(text) < _LONGEST_HEADING or not any(map(str.isalpha, text)):
        return False
    if any(isinstance(part, Math) and part.display for part in one.parts):
        return False
    if one.size > _LARGER * body:
        return not text.endswith((".", ",")) or one.lines == 1
    is_bold = all(p.style == "strong" for p in one.parts if isinstance(p, Words) and p.text.strip())
    is_statement = text.split()[0].rstrip(".:").lower() in KIND_OF_WORD
    is_numbered = bool(one.marker or _SECTION_NUMBER.match(text))
    return is_bold and one.size > 0.95 * body and not is_statement and (is_numbered or not text.endswith((".", ":")))


def _add_heading(passages: Passages, one: Paragraph, parts: list[Words | Math]) -> None:
    number = one.marker.strip("().") if one.marker[-1:] in (".", ")") else None
    if isinstance(first := parts[0], Words) and (found := _SECTION_NUMBER.match(first.text)):
        number, parts = found[1], [Words(first.text[found.end() :], ""), *parts[1:]]
    passages.item("", 0)
    passages.begin_heading(number=number)
    _add(passages, [Words(p.text, "") if isinstance(p, Words) else p for p in parts])
    # Larger headings hold smaller ones and, at one size, those with shorter numbers hold the others.
    passages.end_heading(-10 * round(one.size) + (number.count(".") if number else 9))


def _add_row(passages: Passages, parts: list[Words | Math]) -> None:
    for part in parts:
        if isinstance(part, Math):
            passages.add(part)
            continue
        for at, cell in enumerate(part.text.split(CELL_BREAK)):
            if at:
                passages.next_cell()
            passages.words(cell, None)
    passages.end()


def _add(passages: Passages, parts: list[Words | Math]) -> None:
    for part in parts:
        if isinstance(part, Math):
            passages.add(part)
        elif part.style and part.text.strip():
            words = part.text.strip()
            before, _, after = part.text.partition(words)
            passages.words(before, None)
            with passages.span(part.style):
                passages.words(words, None)
            passages.words(after, None)
        else:
            passages.words(part.text, None)
