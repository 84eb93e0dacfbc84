"""The registry of kernels, and the steps that they call."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module
from types import FunctionType
from typing import Any, TypeVar

from mathgrep.runtime.compiled.signatures import Parameter, parameters_of

Function = TypeVar("Function", bound=Callable[..., Any])
Entry = Callable[[Sequence[Any]], None]
"""The entry point of a compiled kernel. It takes the kernel's arguments as one sequence."""


@dataclass(frozen=True, eq=False)
class Kernel:
    """A kernel as it was written in Python, before it is compiled."""

    function: Callable[..., None]
    parameters: list[Parameter]

    @property
    def namespaces(self) -> dict[str, dict[str, Any]]:
        """The globals of the kernel's module, and of each module whose steps it can reach."""
        found, functions = {}, [self.function]
        for function in functions:
            if function.__module__ not in found:
                found[function.__module__] = function.__globals__
                functions += _steps_in(function.__globals__).values()
        return found

    @property
    def steps(self) -> set[Callable[..., Any]]:
        return {one for names in self.namespaces.values() for one in _steps_in(names).values()}

    def jitted(self, jit: Callable[[FunctionType], Any]) -> Any:
        """Return a copy of the kernel in which it and its steps are decorated with `jit`."""
        namespaces = {module: dict(names) for module, names in self.namespaces.items()}
        copies = {
            one: jit(FunctionType(one.__code__, namespaces[one.__module__]))
            for one in (self.function, *self.steps)
        }
        for names in namespaces.values():
            names |= {name: copies[one] for name, one in _steps_in(names).items()}
        return copies[self.function]

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the kernel by name, so that a worker process finds its own copy."""
        return _find, (self.function.__module__, self.function.__name__)


KERNELS: dict[tuple[str, str], Kernel] = {}
"""The kernels that have been imported so far, by module and name."""


def register(function: Callable[..., None]) -> Kernel:
    kernel = Kernel(function, parameters_of(function))
    KERNELS[function.__module__, function.__name__] = kernel
    return kernel


def step(function: Function) -> Function:
    """Mark a function that only kernels call."""
    function.is_step = True  # type: ignore[attr-defined]
    return function


def counts_from_start(function: Function) -> Function:
    """Promise that a kernel and its steps use no negative index. Put this below `@kernel`.

    The machine code then does not test each index for counting from the end, which is a quarter of
    the work in a walk over a tree. A slice may still count from the end.
    """
    function.counts_from_start = True  # type: ignore[attr-defined]
    return function


def _steps_in(names: dict[str, Any]) -> dict[str, Callable[..., Any]]:
    return {name: one for name, one in names.items() if getattr(one, "is_step", None) is True}


def _find(module: str, name: str) -> Kernel:
    import_module(module)
    return KERNELS[module, name]
