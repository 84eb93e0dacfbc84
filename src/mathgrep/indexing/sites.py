"""Works out the site that a base URL stands for, from the configuration beside its sources."""

import os
import re
from collections.abc import Collection
from pathlib import Path

from msgspec.structs import replace

from mathgrep.documents.sites import PAGE, Site
from mathgrep.indexing.changes import Problem
from mathgrep.indexing.files import origins
from mathgrep.indexing.ledger import Ledger
from mathgrep.runtime.errors import Error, about
from mathgrep.store.names import Names, shown

_BASE = re.compile(r"https?://[^/@?#\\\s{}]+(?:/[^?#\\\s{}]*)?", re.IGNORECASE)
_ENDING = re.compile(r"[\w./-]*")
_SPHINX_FOLDERS = "", "source", "docs", "doc", "docs/source", "doc/source"
_MKDOCS_FILES = "mkdocs.yml", "mkdocs.yaml"
_WIDER = (
    "only {0} is published, but the site's visitors can also find whatever else is indexed here;"
    " to prevent that, give {0} an index of its own"
)


def site_at(url: object) -> Site | None:
    """Checks a base URL. The empty one stands for no site."""
    if url == "":
        return None
    base, has_page, ending = url.partition(PAGE) if isinstance(url, str) else ("", "", "")
    if not (_BASE.fullmatch(base) and base.isprintable() and _ENDING.fullmatch(ending)):
        raise Error(
            "the base URL must look like https://example.org/docs/ or"
            f" https://example.org/docs/{PAGE}.html, with no password, `?` or `#`"
        )
    return Site(base.rstrip("/") + "/", ending=ending if has_page else None)


def publish(
    ledger: Ledger, names: Names, paths: Collection[Path] | None, site: Site | None
) -> None:
    """Notes where the folder that holds these paths, or else the only source, is published."""
    if paths is None:
        paths = list(origins(ledger.stamps.values(), names))
        paths = paths if len(paths) == 1 else []
    if not paths:
        raise Error("name the folder that the base URL is for")
    folder = Path(os.path.commonpath([one if one.is_dir() else one.parent for one in paths]))
    sites = {
        name: one
        for name, one in ledger.before.sites.items()
        if not names.path(name).is_relative_to(folder)
    }
    if site:
        pages, site = _configured(folder, site)
        sites[names.stored(pages)] = site
        if pages != folder:
            ledger.changes.warnings.append(Problem(shown(folder), _WIDER.format(shown(pages))))
    ledger.notes.put_sites(sites)


def _configured(folder: Path, site: Site) -> tuple[Path, Site]:
    """The given folder may be a whole project, whose pages come from one folder in it."""
    for file in (project / name for project in (folder, folder.parent) for name in _MKDOCS_FILES):
        settings = _settings_in(file) if file.is_file() else None
        if settings is None:
            continue
        pages = (file.parent / str(settings.get("docs_dir", "docs"))).resolve()
        if pages.is_relative_to(folder):
            is_flat = str(settings.get("use_directory_urls")).lower() in ("false", "no", "off")
            return pages, replace(site, ending=".html") if is_flat and site.ending is None else site
    for pages in (folder / name for name in _SPHINX_FOLDERS):
        if (pages / "conf.py").is_file():
            return pages, replace(site, generator="sphinx")
    return folder, site


def _settings_in(file: Path) -> dict[str, object]:
    import yaml  # An update without a base URL need not wait for it.

    with about(shown(file)):
        try:
            # This loader builds only strings, lists and dictionaries, whatever the tags say.
            settings = yaml.load(file.read_bytes(), yaml.BaseLoader)
        except (yaml.YAMLError, RecursionError):
            raise Error("it is not valid YAML, so the pages' addresses are not known") from None
    return settings if isinstance(settings, dict) else {}
