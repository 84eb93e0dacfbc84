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
    def steps(self) -> dict[str, Callable[..., Any]]:
        """The steps that the kernel's module defines or imports, by name."""
        names = self.function.__globals__.items()
        return {name: one for name, one in names if getattr(one, "is_step", None) is True}

    def jitted(self, jit: Callable[[FunctionType], Any]) -> Any:
        """Return a copy of the kernel in which it and its steps are decorated with `jit`."""
        namespace = dict(self.function.__globals__)
        for name, one in self.steps.items():
            namespace[name] = jit(FunctionType(one.__code__, namespace))
        return jit(FunctionType(self.function.__code__, namespace))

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
    """Mark a function that only kernels call. If other modules import it, it may use no globals."""
    function.is_step = True  # type: ignore[attr-defined]
    return function


def _find(module: str, name: str) -> Kernel:
    import_module(module)
    return KERNELS[module, name]
