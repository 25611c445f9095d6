"""How every kernel is compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numpy.typing import NDArray

Array = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile `function` on first use, keep the machine code on disk, and run it without the GIL.

    No bounds are checked and division by zero follows NumPy: the caller owes valid arrays.
    """
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))
