"""The `mathgrep` command. This module imports nothing until it can handle Ctrl-C."""

INTERRUPTED = 130
"""The exit status by which shells report Ctrl-C."""


def main() -> None:
    """Run the command as the whole of this process."""
    try:
        from mathgrep.runtime.interrupts import quiet_interrupts

        with quiet_interrupts(INTERRUPTED):
            from mathgrep.cli.commands import run

            run()
    except KeyboardInterrupt:
        import sys

        print("mathgrep: interrupted", file=sys.stderr)
        sys.exit(INTERRUPTED)
