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
