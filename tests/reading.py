"""Helpers for the tests of readers: they pack zip archives, and show what was read."""

import io
import zipfile


def packed(members):
    """Returns an archive of the members, without those whose content is None."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            if content is not None:
                archive.writestr(name, content)
    return file.getvalue()


def shown(passage):
    parts = (part if isinstance(part, str) else f"‹{part.source}›" for part in passage.parts)
    return " ".join("".join(parts).split())


def texts(reading):
    """Returns each passage of a file's one document, with its formulas between dollars."""
    [document] = reading.documents
    return [
        "".join(part if isinstance(part, str) else f"${part.source}$" for part in p.parts).strip()
        for p in document.passages
    ]


def outline(passages):
    """Writes each passage on one line, with its blocks, marker, spans, formulas and labels."""
    return [_outlined(passage) for passage in passages]


def _outlined(passage):
    pieces = [
        one
        for part in passage.parts
        for one in (part if isinstance(part, str) else [_with_its_marks(part)])
    ] + [""]
    for span in reversed(passage.spans):
        if span.role == "omitted":
            pieces[span.start] = f"<{span.target}/>{pieces[span.start]}"
        elif span.role != "title":
            pieces[span.start] = f"<{span.target or span.role}>{pieces[span.start]}"
            pieces[span.end - 1] += "</>"
    blocks = [
        [block.kind, block.number, block.kind != "heading" and block.name, _label(block.label)]
        for block in passage.blocks
    ]
    before = [f"[{' '.join(filter(None, block))}]" for block in blocks]
    marker = passage.item and ">" * passage.item.depth + passage.item.marker
    return " ".join(filter(None, [*before, marker, "".join(pieces), *map(_label, passage.labels)]))


def _with_its_marks(math):
    marked = "$$" if math.display else "$"
    number = math.number and f"({math.number})"
    return "".join(filter(None, [marked, math.source, marked, number, _label(math.label)]))


def _label(label):
    return label and f"#{label}"
