"""The `mathgrep` command. This module imports nothing until it can handle Ctrl-C."""

INTERRUPTED = 130
"""The exit status by which shells report Ctrl-C."""


def main() -> None:
    """Run the command as the whole of this process."""
    try:
        import gc
        import os

        from mathgrep.runtime.interrupts import quiet_interrupts

        # Collections during the imports and at the exit would take a tenth of a search's time.
        gc.set_threshold(100_000)
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Its threads would only stand idle.
        with quiet_interrupts(INTERRUPTED):
            from mathgrep.cli.commands import run

            try:
                run()
            finally:
                gc.freeze()
    except KeyboardInterrupt:
        import sys

        print("mathgrep: interrupted", file=sys.stderr)
        sys.exit(INTERRUPTED)
