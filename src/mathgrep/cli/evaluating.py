"""The commands for experiments."""

from pathlib import Path
from typing import Any

import click

import mathgrep
from mathgrep.cli.options import index_option, json_option, search_options
from mathgrep.cli.output import NO_HITS, show, show_json, show_table, tell

_FILE = click.Path(path_type=Path, readable=False)


@click.command()
@click.argument("topics", type=_FILE)
@index_option
@search_options(hits=1000)
@json_option
def run(topics: Path, location: str | None, as_json: bool, **options: Any) -> int:
    """Search for each {"id", "query"} line of TOPICS, and print a TREC run.

    \b
    Example:
      mathgrep run topics.jsonl > mine.run
    """
    from mathgrep.evaluation import runs

    lines = list(runs.run(mathgrep.Index(location), runs.read_topics(topics), **options))
    if as_json:
        show_json({"run": [line._asdict() for line in lines]})
    elif lines:
        show("\n".join(map(str, lines)))
    return 0 if lines else NO_HITS


@click.command("eval")
@click.argument("qrels", type=_FILE)
@click.argument("run_file", metavar="RUN", type=_FILE)
@click.option(
    "--relevant",
    type=click.IntRange(1, 1000),
    default=1,
    metavar="GRADE",
    help="The lowest grade that counts as relevant (1).",
)
@json_option
def evaluate(qrels: Path, run_file: Path, relevant: int, as_json: bool) -> None:
    """Score a TREC run against judgments.

    Each figure is the mean over all judged topics. A measure with a prime (') ignores the hits
    that were not judged.

    \b
    Example:
      mathgrep eval topics.qrels mine.run --relevant 2
    """
    from mathgrep.evaluation import measures

    judgments, found = measures.read_judgments(qrels), measures.read_run(run_file)
    if missing := judgments.keys() - found.keys():
        tell(
            f"the run lacks {len(missing)} of the {len(judgments)} judged topics; each counts as 0"
        )
    figures = measures.measure(judgments, found, relevant)
    if as_json:
        show_json(figures)
    else:
        show_table({name: f"{figure:.4f}" for name, figure in figures.items()})
