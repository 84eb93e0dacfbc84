"""Turns macros into plain data, which an index can store and a query can use."""

import re
from collections.abc import Iterable, Mapping
from functools import partial

from mathgrep.documents.document import SavedMacro
from mathgrep.formula.tex import parameters
from mathgrep.formula.tex.definitions import Macro
from mathgrep.formula.tex.macros import Macros
from mathgrep.formula.tex.source import COMMAND

_NAME = re.compile(rf"\\(?:begin|end)\{{[^{{}}\\]*+\}}|{COMMAND.pattern}")
_TYPED_NAME = re.compile(r"\\[a-zA-Z]+")
_LONGEST_NAME = 200


def saved(macros: Macros) -> tuple[SavedMacro, ...]:
    """The macros that a document's formulas used, and the other commands that it defined.

    An unused macro from outside the user's folder is left out, since no text may come from there.
    """
    if not (macros.history or macros.used):
        return ()
    inside = {name: macro for name, macro in macros.known.items() if not macro.is_outside}
    own = (name for name, _ in macros.history if name in inside and _TYPED_NAME.fullmatch(name))
    pairs = dict.fromkeys([*((name, inside[name]) for name in own), *macros.used])
    kept = [_saved(name, macro) for name, macro in pairs if len(name) <= _LONGEST_NAME]
    seen = {one.name for one in kept}
    for one in kept:  # A query may take a branch of a macro that the document never took.
        needed = [name for name in _needs(one) if name in inside and name not in seen]
        kept += (_saved(name, inside[name]) for name in needed if len(name) <= _LONGEST_NAME)
        seen.update(needed)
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
        for name in _needs(one):
            if name in table and name not in seen:
                seen.add(name)
                found.append(table[name])
    return found


def restored(macros: Iterable[SavedMacro]) -> Macros:
    """Of several macros with one name, the last counts."""
    return Macros({one.name: _restored(one) for one in macros})


def _saved(name: str, macro: Macro) -> SavedMacro:
    return SavedMacro(name, macro.body, tuple(map(parameters.spelt, macro.parameters)), macro.final)


def _restored(macro: SavedMacro) -> Macro:
    readers = (partial(parameters.KINDS[kind], *settings) for kind, *settings in macro.parameters)
    return Macro(macro.body, tuple(readers), macro.final)


def _needs(macro: SavedMacro) -> list[str]:
    """The commands in a macro's body and in the defaults of its parameters."""
    defaults = (text for _, *settings in macro.parameters for text in settings)
    return [] if macro.final else names_in(" ".join([macro.body, *defaults]))
