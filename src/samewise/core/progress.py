"""Report the progress of long stages to whoever is watching."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

Advance = Callable[[int], None]  # Safe to call from any thread.
Watcher = Callable[[str, int | None], AbstractContextManager[Advance]]

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


@contextmanager
def watching(watcher: Watcher | None) -> Iterator[None]:
    """Hand each stage that starts inside the block, and its size, to `watcher`."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


@contextmanager
def advancing(stage: str | None, total: int | None = None) -> Iterator[Advance]:
    """Run a stage of `total` steps. One with no name is not shown."""
    watcher = _watcher.get()
    if watcher is None or stage is None:
        yield lambda steps: None
    else:
        with watcher(stage, total) as advance:
            yield advance
