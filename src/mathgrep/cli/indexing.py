"""The commands that change an index and tell what it holds."""

import os
from typing import TYPE_CHECKING, Any

import click

import mathgrep
from mathgrep.cli.options import index_option, json_option, replicas_option, shards_option
from mathgrep.cli.output import (
    LONGEST_LINE,
    counted,
    plain,
    show,
    show_json,
    show_table,
    tell,
)
from mathgrep.runtime.progress import progress_bar

if TYPE_CHECKING:
    from mathgrep.indexing.changes import Changes


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(readable=False))
@click.option("--mcat", is_flag=True, help="From now on, also store what --rank mcat-* needs.")
@index_option
@shards_option
@replicas_option
@json_option
def index(
    paths: tuple[str, ...], mcat: bool, location: str | None, as_json: bool, **layout: Any
) -> None:
    """Create the index, or bring it up to date with these files and folders.

    Without PATHS, it updates the files and folders that it was given before.

    \b
    Examples:
      mathgrep index thesis/ notes.md
      mathgrep index
    """
    target = mathgrep.Index(location, **layout)
    if not paths:
        sources = target.sources()
        if not sources:
            raise click.ClickException(
                "the index holds no files yet; name the files or folders to index"
            )
        paths = tuple(filter(os.path.lexists, sources)) or tuple(sources)
    _report(target, add_to(target, paths, mcat), as_json)


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(readable=False))
@index_option
@json_option
def remove(paths: tuple[str, ...], location: str | None, as_json: bool) -> None:
    """Drop the documents at or under these paths, or with these ids. No file is touched.

    \b
    Example:
      mathgrep remove drafts/
    """
    target = mathgrep.Index(location)
    _report(target, target.remove(*paths), as_json)


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(readable=False))
@click.option("--json", is_flag=True, hidden=True, expose_value=False)
def extract(paths: tuple[str, ...]) -> None:
    """Print each formula of these files as indexing sees it, as JSON Lines.

    \b
    Example:
      mathgrep extract paper.tex
    """
    for formula in mathgrep.extract(*paths, warn=tell):
        show_json(formula._asdict())


@click.command()
@index_option
@json_option
def info(location: str | None, as_json: bool) -> None:
    """Report what the index holds.

    \b
    Example:
      mathgrep info --json
    """
    target = mathgrep.Index(location)
    totals, sources = target.info()._asdict(), target.sources()
    if as_json:
        show_json({"index": str(target.location), **totals, "sources": sources})
    else:
        figures = {name: f"{number:,}" for name, number in totals.items()}
        read = {"sources": plain(", ".join(sources), LONGEST_LINE)} if sources else {}
        show_table({"index": plain(str(target.location)), **figures, **read})


def add_to(target: "mathgrep.Index", paths: tuple[str, ...], mcat: bool) -> "Changes":
    """Index files, showing the progress and then what could not be read."""
    with progress_bar("Indexing") as progress:
        changes = target.add(*paths, mcat=mcat, progress=progress)
    for path, reason in changes.warnings:
        tell(f"{path}: {reason}")
    for path, reason in changes.skipped:
        tell(f"skipped {path}: {reason}")
    return changes


def _report(target: "mathgrep.Index", changes: "Changes", as_json: bool) -> None:
    totals = target.info()
    if as_json:
        show_json(totals._asdict() | changes.as_json())
        return
    unparsed = f" ({totals.unparsed:,} not parsed in full)" if totals.unparsed else ""
    show(
        f"{counted(totals.documents, 'document')}, {counted(totals.formulas, 'formula')}{unparsed}:"
        f" {changes.added:,} added, {changes.updated:,} updated, {changes.removed:,} removed,"
        f" {changes.unchanged:,} unchanged"
    )
