"""The errors that mathgrep raises."""


class Error(Exception):
    """Bad input or an unusable index. The message is one line that names the cause."""
