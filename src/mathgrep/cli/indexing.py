"""The commands that change an index and tell what it holds."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import click

import mathgrep
from mathgrep.cli.options import (
    base_url_option,
    index_option,
    json_option,
    replicas_option,
    shards_option,
)
from mathgrep.cli.output import (
    LONGEST_LINE,
    counted,
    plain,
    show,
    show_json,
    show_table,
    tell,
)
from mathgrep.runtime.interrupts import until_stopped
from mathgrep.runtime.progress import Progress, progress_bar

if TYPE_CHECKING:
    from pathlib import Path

    from mathgrep.indexing.changes import Changes

_SUFFIXES_SHOWN = 6


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(readable=False))
@click.option("--mcat", is_flag=True, help="From now on, also store what --rank mcat-* needs.")
@click.option(
    "--follow/--no-follow",
    default=None,
    help="From now on, follow links that lead out of the folders, or no longer do.",
)
@click.option(
    "--semantic/--no-semantic",
    default=None,
    help="From now on, also rank by a sentence encoder, which is downloaded, or no longer do.",
)
@click.option(
    "--model",
    metavar="NAME|DIR",
    help="The encoder for --semantic: its name on the Hugging Face hub, or its folder.",
)
@base_url_option
@click.option("--watch", is_flag=True, help="Keep running, and update the index as files change.")
@index_option
@shards_option
@replicas_option
@json_option
def index(
    paths: tuple[str, ...],
    mcat: bool,
    follow: bool | None,
    semantic: bool | None,
    model: str | None,
    base_url: str | None,
    watch: bool,
    location: str | None,
    as_json: bool,
    **layout: Any,
) -> None:
    """Create the index, or bring it up to date with these files and folders.

    Without PATHS, it updates the files and folders that it was given before.

    \b
    Examples:
      mathgrep index thesis/ notes.md
      mathgrep index
      mathgrep index --watch thesis/
    """
    target = mathgrep.Index(location, **layout)
    options: dict[str, Any] = {
        "follow": follow,
        "semantic": semantic,
        "model": model,
        "base_url": base_url,
    }
    if not watch:
        _report(target, add_to(target, paths, mcat, **options), as_json)
        return
    with until_stopped():
        keep_up(target, paths, as_json=as_json, mcat=mcat, **options)


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(readable=False))
@index_option
@json_option
def remove(paths: tuple[str, ...], location: str | None, as_json: bool) -> None:
    """Drop the documents at or under these paths, or with these ids. No file is touched.

    They stay out of the index until `mathgrep index` is given their own path.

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


def add_to(
    target: "mathgrep.Index", paths: tuple[str, ...], mcat: bool, **options: Any
) -> "Changes":
    """Index files, or else the index's sources. Show the progress, and what could not be read."""
    with progress_bar("Indexing") as progress:
        update = partial(target.add, *paths) if paths else target.update
        changes = update(mcat=mcat, progress=progress, **options)
    for problem in _problems(changes):
        tell(problem)
    return changes


def keep_up(
    target: "mathgrep.Index",
    paths: Sequence["str | Path"],
    also_tell: Progress = lambda _done, _total: None,
    *,
    as_json: bool = False,
    **options: Any,
) -> None:
    """Index files and follow their changes, with a line for each update. This never returns."""
    told = set[str]()
    with ExitStack() as watching, ExitStack() as catching_up:
        bar = catching_up.enter_context(progress_bar("Indexing"))

        def progress(done: int, total: int) -> None:
            bar(done, total)
            also_tell(done, total)

        updates = watching.enter_context(closing(target.watch(paths, progress=progress, **options)))
        for number, changes in enumerate(updates):
            catching_up.close()
            problems = _problems(changes)
            for problem in problems:
                if problem not in told:
                    tell(problem)
            told = set(problems)
            is_brief = number and not as_json
            _report(target, replace(changes, passed_over={}) if is_brief else changes, as_json)
            if not number:
                tell("watching for changes until Ctrl-C")


def _problems(changes: "Changes") -> list[str]:
    warnings = [f"{path}: {reason}" for path, reason in changes.warnings]
    return warnings + [f"skipped {path}: {reason}" for path, reason in changes.skipped]


def passed_over(changes: "Changes") -> str:
    """One line that counts what was not read: by each reason, and by the commonest suffixes."""
    counts = dict(changes.passed_over)
    if rare := [why for why in counts if why.startswith(".")][_SUFFIXES_SHOWN:]:
        counts["other suffixes"] = sum(map(counts.pop, rare))
    return "passed over: " + ", ".join(f"{plain(why, 30)} ({n:,})" for why, n in counts.items())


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
    if changes.passed_over:
        show(passed_over(changes))
