"""Run work on several threads, with results that do not depend on how many."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from threadpoolctl import threadpool_limits

from samewise.core.errors import InputError

Item = TypeVar("Item")
Output = TypeVar("Output")

_limit: ContextVar[int | None] = ContextVar("thread_limit", default=None)


@contextmanager
def thread_limit(threads: int | None) -> Iterator[None]:
    """Use at most `threads` threads inside the block; `None` means one for each core."""
    if threads is not None and threads < 1:
        raise InputError(f"The number of threads must be at least 1, not {threads}.")
    token = _limit.set(threads)
    try:
        with threadpool_limits(1, "blas"):  # Its sums would otherwise depend on the cores.
            yield
    finally:
        _limit.reset(token)


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def parallel_map(work: Callable[[Item], Output], items: Iterable[Item]) -> list[Output]:
    """Return `work(item)` for each item, in order. Calls made by `work` stay on its thread."""
    items = list(items)
    threads = min(_limit.get() or _cores(), len(items))
    if threads <= 1:
        return [work(item) for item in items]
    with ThreadPoolExecutor(threads, initializer=_limit.set, initargs=(1,)) as pool:
        return list(pool.map(work, items))


def batches(count: int, size: int) -> list[slice]:
    """Cut `count` items into slices of at most `size`; no items give one empty slice.

    >>> [(part.start, part.stop) for part in batches(5, 2)]
    [(0, 2), (2, 4), (4, 5)]
    """
    return [slice(start, min(start + size, count)) for start in range(0, max(count, 1), size)]
