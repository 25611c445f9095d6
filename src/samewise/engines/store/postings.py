"""The records that hold each term, as sorted entries `term << 32 | record` in short blocks.

A block has all the entries of the terms from its `first` up to that of the next block.
"""

import numpy as np

from samewise.core.arrays import Ints, sorted_once
from samewise.engines.store.file import Connection, as_json

MAX_HOLDERS = 48  # A commoner term lists only this many of its records.
_BLOCK = 64  # Entries. A block that grows to twice this is split.
_ENTRY = np.dtype("<i8")


def fill(db: Connection, entries: Ints) -> None:
    """`entries` are sorted and distinct, here and below."""
    entries = _capped(entries)
    _write(db, entries, sorted_once(np.append(_firsts(entries), 0)))


def read(db: Connection, terms: Ints) -> Ints:
    """The entries of these terms, among others."""
    return _blocks(db, terms)[1]


def add(db: Connection, entries: Ints) -> None:
    firsts, held = _blocks(db, entries >> 32)
    merged = _capped(sorted_once(np.concatenate([held, entries])))
    starts = np.searchsorted(merged, firsts << 32)
    long = np.flatnonzero(np.diff(starts, append=len(merged)) > 2 * _BLOCK).tolist()
    ends = np.append(starts, len(merged))
    splits = [_firsts(merged[ends[at] + _BLOCK : ends[at + 1]]) for at in long]
    _write(db, merged, sorted_once(np.concatenate([firsts, *splits])))


def remove(db: Connection, entries: Ints) -> None:
    firsts, held = _blocks(db, entries >> 32)
    _write(db, held[~np.isin(held, entries, assume_unique=True)], firsts)


def _capped(entries: Ints) -> Ints:
    terms, kept = (entries >> 32).astype(np.int32), np.ones(len(entries), bool)
    kept[MAX_HOLDERS:] = terms[MAX_HOLDERS:] != terms[:-MAX_HOLDERS]
    return np.asarray(entries[kept])


def _firsts(entries: Ints) -> Ints:
    """They are rounded, so that none is left to tell of a term that has been removed."""
    return np.asarray(entries[::_BLOCK] >> 40 << 8)


def _blocks(db: Connection, terms: Ints) -> tuple[Ints, Ints]:
    found = db.execute(
        "SELECT first, entries FROM terms WHERE first IN"
        " (SELECT (SELECT max(first) FROM terms WHERE first <= value) FROM json_each(?))"
        " ORDER BY first",
        as_json(sorted_once(terms.copy()).tolist()),
    ).fetchall()
    firsts = np.array([first for first, _ in found], np.int64)
    return firsts, np.frombuffer(b"".join([entries for _, entries in found]), _ENTRY)


def _write(db: Connection, entries: Ints, firsts: Ints) -> None:
    ends = [*np.searchsorted(entries, firsts << 32).tolist(), len(entries)]
    entries = entries.astype(_ENTRY, copy=False)
    db.executemany(
        "INSERT INTO terms VALUES (?, ?)"
        " ON CONFLICT (first) DO UPDATE SET entries = excluded.entries"
        " WHERE entries != excluded.entries",
        ((f, entries[ends[at] : ends[at + 1]].tobytes()) for at, f in enumerate(firsts.tolist())),
    )
