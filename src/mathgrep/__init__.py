"""A search engine for mathematics.

>>> import mathgrep
>>> mathgrep.compare(r"\\sin a", r"\\sin b").same_form
True
"""

# The command cannot handle Ctrl-C until this module has run, so it does not even import `typing`.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from mathgrep.comparison import Comparison, compare
    from mathgrep.exercises import Group, group
    from mathgrep.index import Index
    from mathgrep.indexing.extraction import extract
    from mathgrep.runtime.errors import Error
    from mathgrep.search.hits import Hit, Hits

__all__ = ["Comparison", "Error", "Group", "Hit", "Hits", "Index", "compare", "extract", "group"]

# Each name is imported when it is first used, so that `mathgrep --help` starts at once.
_HOMES = {
    "Comparison": "comparison",
    "compare": "comparison",
    "Error": "runtime.errors",
    "Group": "exercises",
    "group": "exercises",
    "Index": "index",
    "extract": "indexing.extraction",
    "Hit": "search.hits",
    "Hits": "search.hits",
}


def __getattr__(name: str) -> "Any":
    from importlib import import_module

    if name == "__version__":
        return import_module("importlib.metadata").version(__name__)
    if name not in _HOMES:
        raise AttributeError(f"module 'mathgrep' has no attribute {name!r}")
    return getattr(import_module(f"mathgrep.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
