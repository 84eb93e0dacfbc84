"""The address at which a site publishes a file."""

from pathlib import PurePath
from typing import Literal
from urllib.parse import quote

from msgspec import Struct

Generator = Literal["mkdocs", "sphinx"]

PAGE = "{page}"
"""Stands in a base URL for a source's path without its suffix."""
BUILT = ".html", ".htm", ".xhtml"
SPHINX_SOURCES = ".rst", ".rest", ".myst"
SOURCES = *SPHINX_SOURCES, ".md", ".markdown", ".mdx", ".qmd", ".rmd", ".ipynb"


class Site(Struct, frozen=True):
    """Where the files of one folder are published."""

    base: str
    """The URL of the folder."""
    generator: Generator = "mkdocs"
    """What makes pages of the Markdown files."""
    ending: str | None = None
    """What follows a page's name in its URL, if that is not the generator's default."""

    def generator_of(self, file: PurePath) -> Generator:
        return "sphinx" if file.suffix.lower() in SPHINX_SOURCES else self.generator

    def address_of(self, file: PurePath) -> str:
        """The URL of a file, given relative to the folder. Only a page's source is renamed."""
        if file.suffix.lower() not in SOURCES:
            return self._within(file.parent) if file.name == "index.html" else self._at(file)
        is_mkdocs = self.generator_of(file) == "mkdocs"
        ending = ("/" if is_mkdocs else ".html") if self.ending is None else self.ending
        name = "index" if is_mkdocs and file.stem == "README" else file.stem
        if name == "index" and ending in ("/", ""):
            return self._within(file.parent)
        return self._at(file.with_name(name)) + ending

    def _at(self, path: PurePath) -> str:
        return self.base + quote(path.as_posix())

    def _within(self, folder: PurePath) -> str:
        return f"{self._at(folder)}/" if folder.parts else self.base
