"""Kernels: ordinary functions that are written so that Numba can compile them."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])

_new_kernels: list[Callable[..., Any]] = []


def kernel(function: Function) -> Function:
    """Let compiled code call this function. Called from Python, it stays Python."""
    _new_kernels.append(function)
    return function


def compiled(function: Function) -> Function:
    """Return a kernel as machine code. Numba is slow to import, so only this call loads it."""
    return cast(Function, _machine_code(function))


@cache
def _machine_code(function: Callable[..., Any]) -> Callable[..., Any]:
    from numba.extending import register_jitable

    from schedbook._core.machine_code import MachineCode

    while _new_kernels:
        register_jitable(forceinline=True)(_new_kernels.pop())
    return MachineCode(function)
