"""The `mathgrep` command. Each subcommand imports what it needs when it runs."""

import sys

import click

from mathgrep.cli import comparing, evaluating, grouping, indexing, searching, serving
from mathgrep.cli.output import ERROR, INTERRUPTED, tell
from mathgrep.runtime.errors import cause_of

_AFTER_THE_COMMAND = "A command's options come after its name; `--help` lists them."
_AFTER_DASHES = "`--help` lists the options. A formula that begins with a minus goes after `--`."


@click.group(
    commands=[
        indexing.index,
        indexing.remove,
        indexing.info,
        indexing.extract,
        searching.search,
        comparing.compare,
        grouping.group,
        serving.serve,
        evaluating.run,
        evaluating.evaluate,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="mathgrep")
def mathgrep() -> None:
    """A search engine for mathematics.

    \b
    Example:
      mathgrep index thesis/
      mathgrep search 'x^2 + y^2 = z^2'
    """


def _show_waits() -> None:
    """Tell someone who is watching why this once takes longer."""
    import logging

    handler, log = logging.StreamHandler(), logging.getLogger("mathgrep")
    handler.setFormatter(logging.Formatter("mathgrep: %(message)s"))
    log.addHandler(handler)
    log.setLevel(logging.INFO)


def main() -> None:
    """Run a command. The exit status is grep's: 0 success, 1 no hits, 2 an error."""
    if sys.stderr.isatty():
        _show_waits()
    try:
        sys.exit(mathgrep.main(prog_name="mathgrep", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as no_command:
        no_command.show()
    except click.NoSuchOption as problem:
        is_long = problem.option_name.startswith("--")
        tell(f"{problem.format_message()} {_AFTER_THE_COMMAND if is_long else _AFTER_DASHES}")
    except click.ClickException as problem:
        tell(problem.format_message())
    except click.Abort:
        tell("interrupted")
        sys.exit(INTERRUPTED)
    except Exception as problem:  # Left to Python, its status would be that of "no hits".
        tell(cause_of(problem))
    sys.exit(ERROR)
