"""Checks compiled kernels against known answers."""

from collections.abc import Callable, Mapping
from contextvars import ContextVar
from importlib import import_module

from mathgrep.runtime.compiled.kernels import KERNELS, Entry, Kernel
from mathgrep.runtime.errors import Error

Question = Callable[[], object]

ANSWER_MODULES = (
    "mathgrep.matching.known_answers",
    "mathgrep.store.embedded.formulas.known_answers",
    "mathgrep.text.descriptions.known_answers",
)
"""The modules that hold known answers. Between them, they import and call every kernel."""

ON_TRIAL: ContextVar[Mapping[Kernel, Entry] | None] = ContextVar("on_trial", default=None)
"""The entry points that are being checked. Only the thread that checks them calls them."""

_ANSWERS: dict[Question, object] = {}


def known_answer(expected: object) -> Callable[[Question], Question]:
    """Mark a function that calls kernels, and whose result equals `expected` if they work.

    The result should be plain Python values, with floats rounded so that all processors agree.
    """

    def note(question: Question) -> Question:
        _ANSWERS[question] = expected
        return question

    return note


def all_kernels() -> list[Kernel]:
    """Import every kernel and every known answer, and return the kernels."""
    for module in ANSWER_MODULES:
        import_module(module)
    return list(KERNELS.values())


def check(entries: Mapping[Kernel, Entry]) -> None:
    """Raise an error unless these entry points give every known answer."""
    all_kernels()
    before = ON_TRIAL.set(entries)
    try:
        for question, expected in _ANSWERS.items():
            if (found := question()) != expected:
                raise Error(f"the check `{question.__name__}` gave {found}, not {expected}")
    finally:
        ON_TRIAL.reset(before)
