"""Macros as plain data, which an index can store and a query can use."""

import re
from collections.abc import Iterable, Mapping
from functools import partial

from msgspec import Struct

from mathgrep.formula.tex import parameters
from mathgrep.formula.tex.definitions import Macro
from mathgrep.formula.tex.macros import Macros
from mathgrep.formula.tex.source import COMMAND

_NAME = re.compile(rf"\\(?:begin|end)\{{[^{{}}\\]*+\}}|{COMMAND.pattern}")
_TYPED_NAME = re.compile(r"\\[a-zA-Z]+")
_LONGEST_NAME = 200


class SavedMacro(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    name: str
    body: str
    parameters: tuple[tuple[str, ...], ...] = ()
    """For each parameter, the name of its kind and then that kind's settings."""
    final: bool = False

    @staticmethod
    def of(name: str, macro: Macro) -> "SavedMacro":
        spelt = tuple(map(parameters.spelt, macro.parameters))
        return SavedMacro(name, macro.body, spelt, macro.final)

    def restored(self) -> Macro:
        readers = (partial(parameters.KINDS[kind], *rest) for kind, *rest in self.parameters)
        return Macro(self.body, tuple(readers), self.final)


def saved(macros: Macros) -> tuple[SavedMacro, ...]:
    """The macros that a document's formulas used, and the other commands that it defined.

    An unused macro from outside the user's folder is left out, since no text may come from there.
    """
    names = (name for name, _ in macros.history if _TYPED_NAME.fullmatch(name))
    own = [(name, one) for name in names if (one := macros.known.get(name)) and not one.is_outside]
    pairs = dict.fromkeys([*own, *macros.used])
    kept = (SavedMacro.of(name, macro) for name, macro in pairs if len(name) <= _LONGEST_NAME)
    return tuple(dict.fromkeys(kept))


def names_in(latex: str) -> list[str]:
    """The distinct commands in a text. An environment gives `\\begin{name}` and `\\end{name}`."""
    return list(dict.fromkeys(_NAME.findall(latex)))


def with_needs(
    macro: SavedMacro, table: Mapping[str, SavedMacro], most: int | None = None
) -> list[SavedMacro]:
    """A macro and those that it uses in turn, the nearest first. At about `most` the list ends."""
    found, seen = [macro], {macro.name}
    for one in found:
        if most and len(found) >= most:
            break
        defaults = (text for _, *settings in one.parameters for text in settings)
        for name in () if one.final else names_in(" ".join([one.body, *defaults])):
            if name in table and name not in seen:
                seen.add(name)
                found.append(table[name])
    return found


def restored(macros: Iterable[SavedMacro]) -> Macros:
    """Of several macros with one name, the last counts."""
    return Macros({one.name: one.restored() for one in macros})
