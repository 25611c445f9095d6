"""Progress bars and notices on standard error."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from samewise.core.progress import Advance, watching


@contextmanager
def showing_progress() -> Iterator[None]:
    """On a terminal, draw a bar for each stage and clear it after; always announce compiling."""
    from samewise.core.kernels import on_first_compile

    with on_first_compile(_announce_compiling), watching(_bar if sys.stderr.isatty() else None):
        yield


@cache
def _announce_compiling() -> None:
    """Once in a process, though the demo runs several jobs."""
    notice = "Compiling for this machine. This takes some seconds, once for each kind of job."
    print(notice, file=sys.stderr)


@contextmanager
def _bar(stage: str, total: int | None) -> Iterator[Advance]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeElapsedColumn

    columns = ("{task.description:<20}", BarColumn(), TaskProgressColumn(), TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task(stage, total=total)
        yield lambda steps: progress.advance(task, steps)
