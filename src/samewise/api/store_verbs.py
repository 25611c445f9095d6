"""The verbs of `Store` for one call each, which open its file and close it again."""

from typing import Any

from samewise.api.options import Sources
from samewise.api.stored import Found, Stored
from samewise.api.storing import Store
from samewise.matching.model import Model
from samewise.runtime.locations import FilePath
from samewise.store.incoming import Incoming


def lookup(
    store: FilePath,
    records: Incoming,
    *,
    output: FilePath | None = None,
    limit: int = 1,
    threshold: float | None = None,
) -> Found:
    """Find the entity of each record, as `Store.lookup` does."""
    with Store(store) as opened:
        return opened.lookup(records, output=output, limit=limit, threshold=threshold)


def add(
    store: FilePath,
    records: Incoming | None = None,
    *,
    labels: Sources | None = None,
    output: FilePath | None = None,
    threads: int | None = None,
) -> Stored:
    """Take new or changed records, and labels, as `Store.add` does."""
    with Store(store) as opened:
        return opened.add(records, labels=labels, output=output, threads=threads)


def remove(store: FilePath, ids: Any, *, threads: int | None = None) -> Stored:
    """Erase rows, as `Store.remove` does."""
    with Store(store) as opened:
        return opened.remove(ids, threads=threads)


def refit(
    store: FilePath,
    *,
    model: Model | FilePath | None = None,
    threshold: float | None = None,
    threads: int | None = None,
) -> Stored:
    """Learn and resolve afresh, keeping the ids, as `Store.refit` does."""
    with Store(store) as opened:
        return opened.refit(model=model, threshold=threshold, threads=threads)


def export(
    store: FilePath, *, output: FilePath | None = None, changes: FilePath | None = None
) -> Stored:
    """Give the current table, as `Store.export` does."""
    with Store(store) as opened:
        return opened.export(output=output, changes=changes)
