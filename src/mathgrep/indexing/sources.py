"""Separates the arguments of `Index.add` into paths and records."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, TypeAlias

from mathgrep.documents.document import Document

PathLike: TypeAlias = str | os.PathLike[str]
Source: TypeAlias = PathLike | Mapping[str, Any]


def paths_and_records(
    sources: Iterable[Source | Iterable[Source]],
) -> tuple[list[Path], list[Document]]:
    from mathgrep.documents.readers.records import document_of
    from mathgrep.indexing.files import existing

    given = list(flattened(sources))
    paths = [existing(one) for one in given if isinstance(one, str | os.PathLike)]
    return paths, [document_of(one) for one in given if not isinstance(one, str | os.PathLike)]


def flattened(sources: Iterable[Any]) -> Iterator[Any]:
    for source in sources:
        if isinstance(source, Iterable) and not isinstance(source, str | bytes | Mapping):
            yield from source
        else:
            yield source
