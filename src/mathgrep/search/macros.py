"""Reads a query with the macros of the indexed documents, in each way that they define them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from operator import attrgetter

from mathgrep import formula
from mathgrep.documents.document import SavedMacro
from mathgrep.documents.macros import names_in, restored, with_needs
from mathgrep.runtime.errors import Error
from mathgrep.search.query import Query, Reading, read_query
from mathgrep.store.names import Names
from mathgrep.store.protocol import Snapshot, selections_of
from mathgrep.store.values import Place, Scope

MOST_READINGS = 16
_MOST_DOCUMENTS = 4 * MOST_READINGS
"""So many documents whose definitions differ are looked at. Many differ only in spelling."""

_Meanings = dict[str, list[SavedMacro]]
"""Maps some of the query's commands each to its macro, followed by the macros that it uses."""


def readings_of(
    text: str, plain: Query, snapshot: Snapshot, scope: Scope | None, names: Names
) -> list[tuple[Query, Reading | None]]:
    """Each distinct way to read a text, given the query that it is without macros.

    The standard meaning of redefined commands comes first, and then what most documents mean.
    """
    commands = snapshot.possible("macro", names_in(text)) if "\\" in text else ()
    definitions = list(_definitions(snapshot, scope, commands)) if commands else []
    if not definitions:
        return [(plain, None)]
    found: dict[object, tuple[Query, Reading]] = {}
    for place, meanings in _completed(definitions):
        needs = [macro for some in meanings.values() for macro in some[1:]]
        macros = restored([*needs, *(some[0] for some in meanings.values())])
        with suppress(Error):  # One document's macro may be empty or endless.
            query = read_query(text, macros) if meanings else plain
            reading = Reading(
                [one.latex for one in query.formulas], names.document_id(place) if place else None
            )
            found.setdefault(_identity(query), (query, reading))
        if len(found) == MOST_READINGS:
            break
    # A definition that leaves a command unknown, as one for running text may, is a last resort.
    sound = {key: one for key, one in found.items() if all(f.parsed for f in one[0].formulas)}
    found = sound or found
    if found.keys() <= {_identity(plain)}:
        return [(plain, None)]
    readings = tuple(reading for _, reading in found.values())
    return [(replace(query, readings=readings), reading) for query, reading in found.values()]


def _identity(query: Query) -> object:
    return query.words, tuple(one.code for one in query.formulas)


def _definitions(
    snapshot: Snapshot, scope: Scope | None, commands: Collection[str]
) -> Iterator[tuple[Place, _Meanings]]:
    """What the documents in the scope mean by the commands or, where none defines one, the rest."""
    missing = set(commands)
    for place, meanings in _defined_in(snapshot, scope, commands):
        missing -= meanings.keys()
        yield place, meanings
    if scope and (unknown := [command for command in missing if not _is_standard(command)]):
        yield from _defined_in(snapshot, None, sorted(unknown))


def _defined_in(
    snapshot: Snapshot, scope: Scope | None, commands: Collection[str]
) -> Iterator[tuple[Place, _Meanings]]:
    """One document stands for all that agree with it. The most usual definitions come first."""
    hashes = defaultdict[int, set[int]](set)
    for where in selections_of(scope) if scope else [{}]:
        columns = snapshot.columns({**where, "macro": commands}, "document", "meaning")
        for document, meaning in zip(*columns, strict=True):
            hashes[document].add(meaning)
    agreeing = {document: frozenset(hashes[document]) for document in sorted(hashes)}
    examples = {meanings: document for document, meanings in agreeing.items()}
    chosen = [examples[one] for one, _ in Counter(agreeing.values()).most_common(_MOST_DOCUMENTS)]
    stored = groupby(snapshot.macros(chosen) if chosen else (), attrgetter("place"))
    documents = [(place, [one.macro for one in own]) for place, own in stored]
    for place, macros in sorted(documents, key=lambda one: chosen.index(one[0].document)):
        table = {macro.name: macro for macro in macros}
        last = {name: with_needs(table[name], table) for name in commands if name in table}
        yield place, last
        for macro in macros:
            if macro.name in last and macro is not table[macro.name]:
                yield place, last | {macro.name: with_needs(macro, table)}


def _completed(
    definitions: list[tuple[Place, _Meanings]],
) -> Iterator[tuple[Place | None, _Meanings]]:
    """Each document's meanings, first without the standard commands that it redefines.

    For a command that is neither standard nor its own, a document borrows the usual definition.
    """
    usual = {name: one for _, meanings in reversed(definitions) for name, one in meanings.items()}
    standard = set(filter(_is_standard, usual))
    usual = {name: one for name, one in usual.items() if name not in standard}
    if not usual:
        yield None, {}
    for place, meanings in definitions:
        if own := {name: one for name, one in meanings.items() if name not in standard}:
            yield place, usual | own
        if len(own) < len(meanings):
            yield place, usual | meanings


def _is_standard(command: str) -> bool:
    if command.startswith((r"\begin{", r"\end{")):
        name = command[command.index("{") :]
        return formula.parse(rf"\begin{name}{{c}}a\end{name}").parsed
    return formula.parse(command + "{a}{b}").parsed
