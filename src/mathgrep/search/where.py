"""Reads `--where` into a filter on facets."""

from collections import defaultdict
from collections.abc import Iterator

from mathgrep.documents.fields import Scalar
from mathgrep.runtime.errors import Error
from mathgrep.search.choices import Where
from mathgrep.store.fields import facets_asked
from mathgrep.store.values import Facets

_MOST_FIELDS = 100


def where_facets(where: Where) -> Facets:
    """A record passes if it has, in each field that is named, one of the values given for it."""
    by_field = defaultdict[str, set[str]](set)
    for name, values in _conditions(where):
        try:
            "".join(map(str, (name, *values))).encode()
        except UnicodeEncodeError:
            raise Error("where: a field or a value is not valid text") from None
        by_field[name].update(*(facets_asked(name, value) for value in values))
    if len(by_field) > _MOST_FIELDS:
        raise Error(f"where: more than {_MOST_FIELDS} fields are named")
    return tuple(map(frozenset, by_field.values()))


def _conditions(where: Where) -> Iterator[tuple[str, tuple[Scalar, ...]]]:
    if isinstance(where, dict):
        for name, given in where.items():
            yield name, given if isinstance(given, tuple) else (given,)
        return
    for condition in [where] if isinstance(where, str) else where:
        name, equals, value = condition.partition("=")
        if not (name and equals):
            raise Error(f"where: expected FIELD=VALUE, not {condition[:80]!r}")
        yield name, (value,)
