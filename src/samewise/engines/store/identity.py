"""Entities keep their ids as their rows change, and every exception is recorded."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from samewise.core.arrays import Floats, Ints
from samewise.engines.store.file import Connection

NEW = 0  # The cluster of a row that has had none.
MERGED, SPLIT, REMOVED = "merged", "split", "removed"

Change = tuple[str, int, int | None]  # What befell an id, and the id that its rows went to.


def inherit(old: Ints, group: Ints, weight: Floats, last: int) -> tuple[Ints, list[Change]]:
    """Give each row the id of its `group`, from the rows' `old` ids or else counting from `last`.

    An old id passes to the group with most `weight` of its rows, or with the first of them. A group
    that several pass to keeps the oldest, and the rest are retired.

    >>> ids, changes = inherit(np.array([1, 2, 2, 2, 0]), np.array([0, 0, 0, 1, 2]), np.ones(5), 2)
    >>> ids.tolist(), changes
    ([1, 1, 1, 3, 4], [('merged', 2, 1), ('split', 2, 3)])
    """
    _, first_row, group = np.unique(group, return_index=True, return_inverse=True)
    had = old != NEW
    moves, first, of_move = np.unique(old[had] << 32 | group[had], True, True)
    moves = moves[np.lexsort((first, -np.bincount(of_move, weight[had]), moves >> 32))]
    source, target = moves >> 32, moves & 0xFFFFFFFF
    heir = np.diff(source, prepend=NEW) != 0
    ids = np.full(len(first_row), last + 1, np.int64)
    np.minimum.at(ids, target[heir], source[heir])
    fresh = np.flatnonzero(ids > last)
    ids[fresh[np.argsort(first_row[fresh])]] = last + 1 + np.arange(len(fresh))
    moved = ids[target] != source
    kinds = np.where(heir[moved], MERGED, SPLIT).tolist()
    changes = zip(kinds, source[moved].tolist(), ids[target][moved].tolist(), strict=True)
    return ids[group], list(changes)


def assign(db: Connection, old: Ints, group: Ints, weight: Floats) -> Ints:
    """As `inherit`, with the store's next ids and into its history."""
    ids, changes = inherit(old, group, weight, last_id(db))
    record(db, changes)
    db.execute("UPDATE state SET last_cluster = max(last_cluster, ?)", (int(ids.max(initial=0)),))
    return ids


def last_id(db: Connection) -> int:
    return int(db.execute("SELECT last_cluster FROM state").fetchone()[0])


def record(db: Connection, changes: Iterable[Change]) -> None:
    db.executemany("INSERT INTO history VALUES (strftime('%Y-%m-%dT%H:%M:%SZ'), ?, ?, ?)", changes)


def last_change(db: Connection) -> int:
    return int(db.execute("SELECT coalesce(max(rowid), 0) FROM history").fetchone()[0])


def changes_since(db: Connection, change: int) -> list[Any]:
    return db.execute("SELECT * FROM history WHERE rowid > ? ORDER BY rowid", (change,)).fetchall()


def changes_of(db: Connection, cluster: int) -> list[Any]:
    return db.execute("SELECT * FROM history WHERE cluster = ?", (cluster,)).fetchall()


def current_id(db: Connection, cluster: int) -> int | None:
    """What an id has become through any merges; None if all its rows were then removed."""
    retired = "SELECT successor FROM history WHERE cluster = ? AND change != ?"
    while found := db.execute(retired, (cluster, SPLIT)).fetchone():
        if found[0] is None:
            return None
        cluster = found[0]
    return cluster
