"""Compiling inner loops: once, at their first call, and kept on disk."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    # Reordering sums lets them use vector instructions; NaN and infinity keep their meaning.
    options = {"fastmath": {"reassoc", "contract"}, "error_model": "numpy"}
    try:
        return cast(Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # neither the package's folder nor the user's cache is writable
        return cast(Function, numba.njit(**options)(function))
