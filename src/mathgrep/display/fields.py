"""The values of a record's own fields that are shown with a hit."""

from collections.abc import Mapping
from itertools import islice
from typing import Any

from mathgrep.display import links
from mathgrep.documents.fields import as_text, values_in

_MOST_SHOWN = 8
_LONGEST_SHOWN = 60
_IN_THE_HEADING = "id", "title"


def shown(fields: Mapping[str, Any]) -> list[tuple[str, str]]:
    """The first few short values, each with its field."""
    pairs = ((name, as_text(one)) for name, one in values_in(fields) if name not in _IN_THE_HEADING)
    short = ((name, text) for name, text in pairs if text and len(name + text) <= _LONGEST_SHOWN)
    return list(islice((pair for pair in short if "".join(pair).isprintable()), _MOST_SHOWN))


def narrowed(query: str, name: str, text: str) -> str:
    """The URL of a search that keeps to this value, and to what the other fields are kept to."""
    others = [one for one in links.filters().get("where", ()) if not one.startswith(f"{name}=")]
    return links.to("", q=query, where=[*others, f"{name}={text}"])
