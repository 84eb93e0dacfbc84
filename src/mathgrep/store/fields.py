"""The facets by which `--where` finds the values of records' fields."""

import re
from unicodedata import normalize

from mathgrep.documents import fields
from mathgrep.documents.fields import Scalar
from mathgrep.store.values import facet, key_of

_LONGEST_FACET = 100
_NUMBER = re.compile(r"[-+]?[0-9]{1,100}(\.[0-9]{1,100})?([eE][-+]?[0-9]{1,3})?")


def facets_of(own: str | None) -> set[str]:
    """The facets of a record with these encoded fields."""
    return {_facet(name, value) for name, value in fields.values_in(fields.decoded(own))}


def facets_asked(name: str, value: Scalar) -> set[str]:
    """The facets that a value stands for: its text, and the number or truth that this spells.

    So `1.10` finds the number 1.1, but not the text "1.1".
    """
    text = fields.as_text(value)
    meanings: list[Scalar] = [text]
    if number := _NUMBER.fullmatch(text):
        meanings.append(float(text) if any(number.groups()) else int(text))
    elif text.lower() in ("true", "false"):
        meanings.append(text.lower() == "true")
    return {_facet(name, one) for one in meanings}


def _facet(name: str, value: Scalar) -> str:
    """Its first sign tells text from other values, and keeps a field apart from other facets."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    text = normalize("NFC", facet(("'" if isinstance(value, str) else "#") + name, str(value)))
    return text if len(text) <= _LONGEST_FACET else f"~{key_of(text.encode()):x}"
