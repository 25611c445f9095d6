"""How every kernel is compiled."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numpy.typing import NDArray

Array = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile `function` on first use, keep the machine code on disk, and run it without the GIL.

    No bounds are checked and division by zero follows NumPy: the caller owes valid arrays.
    """
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def inlined(function: Function) -> Function:
    """Compile `function` into the kernels that call it, to save passing arrays in a hot loop."""
    return cast(Function, numba.njit(inline="always")(function))


class _FirstCompile(event.Listener):
    def __init__(self, notify: Callable[[], None]) -> None:
        self._pending = [notify]

    def on_start(self, started: Any) -> None:
        while self._pending:
            self._pending.pop()()

    def on_end(self, ended: Any) -> None:
        """Numba requires this method, and only the start matters."""


@contextmanager
def on_first_compile(notify: Callable[[], None]) -> Iterator[None]:
    """Call `notify` once if, inside the block, a kernel is not on disk and must be compiled."""
    with event.install_listener("numba:compile", _FirstCompile(notify)):
        yield
