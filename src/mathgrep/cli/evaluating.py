"""The commands for experiments."""

from pathlib import Path
from typing import Any

import click

import mathgrep
from mathgrep.cli.options import index_option, json_option, search_options
from mathgrep.cli.output import NO_HITS, plain, show, show_json, show_table, tell

_FILE = click.Path(path_type=Path, readable=False)


@click.command()
@click.argument("topics", type=_FILE)
@index_option
@search_options(hits=1000)
@click.option(
    "--id",
    "id_field",
    metavar="FIELD",
    help="List records under this field of their own, each value once.",
)
@click.option("--titles", is_flag=True, help="Of ARQMath's questions, search for the titles alone.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["trec", "arqmath"]),
    default="trec",
    help="TREC's columns, or those of a submission to ARQMath.",
)
@json_option
def run(
    topics: Path, location: str | None, titles: bool, form: str, as_json: bool, **options: Any
) -> int:
    """Search for each of the TOPICS, and print a TREC run.

    TOPICS has a line {"id", "query"} for each, or is one of ARQMath's topic files.

    \b
    Examples:
      mathgrep run topics.jsonl > mine.run
      mathgrep run Topics_Task1.xml --where type=answer > mine.run
    """
    from mathgrep.evaluation import runs
    from mathgrep.evaluation.topics import read_topics

    if as_json and form != "trec":
        raise click.ClickException("--format and --json cannot be used together")
    asked = read_topics(topics, titles=titles)
    rankings = runs.run(mathgrep.Index(location), asked, warn=tell, **options)
    if as_json:
        found = [line._asdict() for ranking in rankings for line in ranking.lines()]
        show_json({"run": found})
        return 0 if found else NO_HITS
    written = runs.Ranking.as_trec if form == "trec" else runs.Ranking.as_arqmath
    if lines := [line for ranking in rankings for line in written(ranking)]:
        show("\n".join(lines))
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
@click.option("-q", "--per-topic", is_flag=True, help="Also print each topic's figures.")
@click.option(
    "--visual-ids",
    type=_FILE,
    multiple=True,
    help="Score a run of formula ids by the visual ids in this file or folder of ARQMath's.",
)
@json_option
def evaluate(
    qrels: Path,
    run_file: Path,
    relevant: int,
    per_topic: bool,
    visual_ids: tuple[Path, ...],
    as_json: bool,
) -> None:
    """Score a run against judgments.

    Each figure is the mean over all judged topics. A measure with a prime (') ignores the hits
    that were not judged.

    \b
    Example:
      mathgrep eval topics.qrels mine.run --relevant 2
    """
    from mathgrep.evaluation import files, measures

    judgments = files.read_judgments(qrels)
    found = files.read_run(run_file, has_formula_ids=bool(visual_ids))
    if visual_ids:
        found = files.by_visual_id(found, visual_ids, tell)
    if missing := judgments.keys() - found.keys():
        tell(
            f"the run lacks {len(missing)} of the {len(judgments)} judged topics; each counts as 0"
        )
    topics = measures.by_topic(judgments, found, relevant)
    means = measures.means(topics)
    if as_json:
        show_json({**means, "topics": topics} if per_topic else means)
    elif per_topic:
        _show_columns([*topics.items(), ("all", means)])
    else:
        show_table({name: f"{figure:.4f}" for name, figure in means.items()})


def _show_columns(topics: list[tuple[str, dict[str, float]]]) -> None:
    rows = [["topic", *topics[0][1]]]
    rows += [[plain(topic), *(f"{one:.4f}" for one in own.values())] for topic, own in topics]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        show("  ".join(map(str.ljust, row, widths)).rstrip())
