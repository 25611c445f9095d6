"""How every kernel is compiled."""

import inspect
import os
import shutil
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, wraps
from hashlib import blake2b
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numba.extending import is_jitted

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy"}
_making = threading.Lock()


def kernel(function: Function) -> Function:
    """Compile `function` on first use, keep the machine code on disk, and run it without the GIL.

    No bounds are checked and division by zero follows NumPy: the caller owes valid arrays. Python
    calls it, with its arguments in order; what only kernels call is `called` or `inlined`.
    """
    made: list[Any] = []

    @wraps(function)
    def run(*arguments: Any) -> Any:
        if not made:
            with _making:
                made.append(made[0] if made else _cached(function))
        compiled = made[0]
        try:
            return compiled(*arguments)
        except Exception as error:
            loaded = tuple(map(numba.typeof, arguments)) in compiled.signatures
            if loaded and not isinstance(error, OSError):
                raise  # The kernel itself failed, and may have written to its arguments.
        for file in _files(function, compiled.stats.cache_path):  # They are damaged, or unfinished.
            with suppress(OSError):
                file.unlink()
        return compiled(*arguments)

    return cast(Function, run)


def _cached(function: Any) -> Any:
    """Numba reads a cache only where it can write, so one beside the package is copied there."""
    # Numba notices changes in the kernel's own file only, but it files the code under this name.
    function.__qualname__ += f"_{_digest(function.__module__)}"
    chosen = numba.config.CACHE_DIR  # type: ignore[attr-defined]
    try:
        compiled = numba.njit(cache=True, **_OPTIONS)(function)
    except RuntimeError:  # Neither the package's folder nor the user's cache is writable.
        try:
            numba.config.CACHE_DIR = _scratch().name  # type: ignore[attr-defined]
            compiled = numba.njit(cache=True, **_OPTIONS)(function)
        except OSError:
            return numba.njit(**_OPTIONS)(function)
        finally:
            numba.config.CACHE_DIR = chosen  # type: ignore[attr-defined]
    folder, beside = compiled.stats.cache_path, Path(function.__code__.co_filename).parent
    if not _files(function, folder):
        for file in _files(function, beside / "__pycache__"):
            with suppress(OSError):
                shutil.copyfile(file, Path(folder, file.name))
    return compiled


def _files(function: Any, folder: str | Path | None) -> list[Path]:
    """Those of a kernel, with each index after the code that it lists."""
    found = Path(folder).glob(f"*.{function.__qualname__}-*.nb[ci]") if folder else ()
    return sorted(found, key=lambda file: file.suffix)


@cache
def _scratch() -> TemporaryDirectory[str]:
    return TemporaryDirectory(prefix="samewise-")


def called(function: Function) -> Function:
    """Compile `function` once for the kernels that call it, whose machine code then includes it."""
    return cast(Function, numba.njit(**_OPTIONS)(function))


def inlined(function: Function) -> Function:
    """Compile `function` into the kernels that call it, to save passing arrays in a hot loop."""
    return cast(Function, numba.njit(inline="always")(function))


@cache
def _digest(module: str) -> str:
    """Digest a module, and what its kernels can take from others: constants and compiled functions.

    Both must be imported by name, as in `from bits import ones_in`.
    """
    how = _OPTIONS, numba.__version__, sys.version_info[:2], os.environ.get("NUMBA_BOUNDSCHECK")
    source = Path(inspect.getfile(sys.modules[module])).read_bytes()
    digest = blake2b(repr(how).encode() + source, digest_size=6)
    for name, value in vars(sys.modules[module]).items():
        if is_jitted(value) and (home := value.__module__) != module:
            digest.update(_digest(home).encode())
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
