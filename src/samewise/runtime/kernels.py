"""How every kernel is compiled."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from hashlib import blake2b
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.runtime.nrt import rtsys
from numba.extending import is_jitted
from numpy.typing import NDArray

Array = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy"}


def kernel(function: Function) -> Function:
    """Compile `function` on first use, keep the machine code on disk, and run it without the GIL.

    No bounds are checked and division by zero follows NumPy: the caller owes valid arrays.
    """
    # Numba notices changes in the kernel's own file only, but it files the code under this name.
    function.__qualname__ += f"_{_imported_digest(function.__module__)}"
    compiled: Any = numba.njit(**_OPTIONS)(function)
    with suppress(RuntimeError):  # Neither the package's folder nor the user's cache is writable.
        compiled._cache = _QuickCache(function)  # type: ignore[no-untyped-call]
    return cast(Function, compiled)


class _QuickCache(FunctionCache):
    """Loads machine code without importing the rest of the compiler, a quarter of a small job.

    Kernels work on arrays and numbers, for which Numba's memory runtime is all that they need.
    """

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)  # type: ignore[no-untyped-call]


def inlined(function: Function) -> Function:
    """Compile `function` into the kernels that call it, to save passing arrays in a hot loop."""
    return cast(Function, numba.njit(inline="always")(function))


@cache
def _imported_digest(module: str) -> str:
    """Digest what a module's kernels can take from other files: constants and compiled functions.

    Both must be imported by name, as in `from bits import ones_in`.
    """
    digest = blake2b(repr(_OPTIONS).encode(), digest_size=6)
    for name, value in vars(sys.modules[module]).items():
        if is_jitted(value) and (home := value.__module__) != module:
            digest.update(Path(value.py_func.__code__.co_filename).read_bytes())
            digest.update(_imported_digest(home).encode())
        elif isinstance(value, np.ndarray):
            digest.update(repr((name, value.dtype, value.shape)).encode() + value.tobytes())
        elif isinstance(value, int | float | np.generic | tuple):
            digest.update(repr((name, value)).encode())
    return digest.hexdigest()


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
