"""Finds the published page of a document, and the place on it that is nearest to a passage."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import PurePath
from urllib.parse import quote

from mathgrep.documents import anchors
from mathgrep.documents.document import Passage
from mathgrep.documents.sites import BUILT, SOURCES, Site
from mathgrep.store.names import Names
from mathgrep.store.protocol import Snapshot
from mathgrep.store.values import Place

Rule = Callable[[Iterable[Passage]], Iterator[str | None]]

_RULES: dict[str, Rule] = {"mkdocs": anchors.by_mkdocs, "sphinx": anchors.by_sphinx}


def address_of(snapshot: Snapshot, names: Names, place: Place) -> str | None:
    """The URL of a file in a folder that was indexed with a base URL."""
    home = _home_of(snapshot, names, place)
    return home[0].address_of(home[1]) if home else None


def fragment_of(
    snapshot: Snapshot, names: Names, place: Place, passage: int, page: int | None
) -> str:
    """What a URL ends in to lead to a PDF's page, or to the last heading up to this passage."""
    suffix = PurePath(place.name or place.file).suffix.lower() if place.kind == "file" else ""
    rule: Rule
    if suffix in BUILT:
        rule = anchors.as_built
    elif suffix in SOURCES and (home := _home_of(snapshot, names, place)):
        rule = _RULES[home[0].generator_of(home[1])]
    else:
        return f"#page={page}" if page and suffix == ".pdf" else ""
    headings = snapshot.headings(place.document)
    ids = zip(headings, rule(one.passage for one in headings), strict=True)
    above = [id for heading, id in ids if id and heading.index <= passage]
    return "#" + quote(above[-1], safe=":/") if above else ""


def _home_of(snapshot: Snapshot, names: Names, place: Place) -> tuple[Site, PurePath] | None:
    """The innermost site that holds the file, and the file's path in it."""
    if place.name or not snapshot.sites:
        return None
    sites = {names.path(folder): site for folder, site in snapshot.sites.items()}
    file = names.path(place.file)
    folder = next((one for one in file.parents if one in sites), None)
    return (sites[folder], file.relative_to(folder)) if folder else None
