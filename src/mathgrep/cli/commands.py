"""Lists the commands, and reports their errors. Each imports what it needs when it runs."""

import logging
import sys

import click

from mathgrep.cli import assisting, comparing, evaluating, grouping, indexing, searching, serving
from mathgrep.cli.output import ERROR, tell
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
        searching.show_passage,
        comparing.compare,
        grouping.group,
        serving.serve,
        assisting.mcp,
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


class _LogPrinter(logging.Handler):
    """Prints what the library logs, such as the reason for a wait, as the command's own message."""

    def emit(self, record: logging.LogRecord) -> None:
        tell(record.getMessage())


_LOG_PRINTER = _LogPrinter()


def run() -> None:
    """Run a command. The exit status is grep's: 0 success, 1 no hits, 2 an error."""
    log = logging.getLogger("mathgrep")
    log.addHandler(_LOG_PRINTER)
    log.setLevel(logging.INFO if sys.stderr.isatty() else logging.WARNING)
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
        raise KeyboardInterrupt from None  # click has put its own exception in this one's place.
    except Exception as problem:  # Python would exit with 1, which means "no hits".
        tell(cause_of(problem))
    sys.exit(ERROR)
