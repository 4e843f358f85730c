"""The one way that this package compiles a hot loop."""

from collections.abc import Callable
from typing import TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., object])


def jit(function: Function) -> Function:
    """Compile with numba: cached on disk, with the GIL released so that threads can share work."""
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))
