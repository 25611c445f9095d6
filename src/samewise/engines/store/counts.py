"""How many records hold each value and word, kept up to date; and how numbers and dates rank.

A word is its own key. A value's is its field's number, a space and its text; with no text, that
counts the records that have the field. Ranks stay as they were when the store was fitted.
"""

import json
from collections.abc import Iterator, Sequence
from itertools import repeat

import numpy as np
import polars as pl

from samewise.core.arrays import Floats, Ints, Numbers, Strings
from samewise.engines.store.file import as_json
from samewise.engines.store.setup import View
from samewise.records import Field, Records
from samewise.records.numbering import Numbered, TermCounts

_SORTED_AS = {"number": "REAL", "text": "TEXT"}


def fill(view: View, records: Records) -> None:
    keys = _keys(records.fields, records.texts, records.bounds, records.vocabulary.to_list())
    counts = _counts(records.fields, records.counts, records.bounds, records.word_counts)
    held = pl.DataFrame({"key": keys, "count": counts}).filter(pl.col("count") > 0).sort("key")
    view.db.executemany("INSERT INTO counts VALUES (?, ?)", held.iter_rows())
    view.db.execute("UPDATE state SET records = ?", (len(records),))
    for at, own, kind in _ordered(records.fields, records.bounds):
        used = records.counts[own] > 0
        view.db.executemany(
            f"INSERT OR REPLACE INTO ranks VALUES (?, CAST(? AS {kind}), ?)",
            zip(repeat(at), records.texts[own][used], records.spans[own, 1][used].tolist()),
        )


def add(view: View, numbered: Numbered) -> None:
    _change(view, numbered, 1)


def remove(view: View, numbered: Numbered) -> set[str]:
    """Give the keys that no record holds any more, of which no trace is left."""
    keys = as_json(_change(view, numbered, -1))
    among = "FROM counts WHERE count <= 0 AND text IN (SELECT value FROM json_each(?))"
    gone = {key for (key,) in view.db.execute(f"SELECT text {among}", keys)}
    view.db.execute(f"DELETE {among}", keys)
    for at, own, kind in _ordered(numbered.fields, numbered.bounds):
        view.db.executemany(
            f"DELETE FROM ranks WHERE field = ? AND value = CAST(? AS {kind})",
            (
                (at, text)
                for text in numbered.values.take(own).strings()
                if key_of(at, text) in gone
            ),
        )
    return gone


def _change(view: View, numbered: Numbered, sign: int) -> list[str]:
    fields, bounds, own = numbered.fields, numbered.bounds, TermCounts.of(numbered)
    keys = _keys(fields, numbered.values.strings(), bounds, numbered.vocabulary.strings())
    counts = sign * _counts(fields, own.counts, bounds, own.word_counts)
    view.db.executemany(
        "INSERT INTO counts VALUES (?, ?)"
        " ON CONFLICT (text) DO UPDATE SET count = count + excluded.count",
        sorted(pair for pair in zip(keys, counts.tolist(), strict=True) if pair[1]),
    )
    view.db.execute("UPDATE state SET records = records + ?", (sign * own.records,))
    return keys


def filled_in(view: View) -> Ints:
    """The number of records that have each field."""
    keys = [key_of(at, "") for at in range(len(view.setup.fields))]
    among = "SELECT text, count FROM counts WHERE text IN (SELECT value FROM json_each(?))"
    found = dict(view.db.execute(among, as_json(keys)).fetchall())
    return np.array([found.get(key, 0) for key in keys])


def term_counts_of(view: View, numbered: Numbered, *, extra: bool) -> TermCounts:
    """With `extra`, all counts allow for one more record, as for one that is looked up."""
    fields, bounds, texts = numbered.fields, numbered.bounds, numbered.values.strings()
    found, records = view.db.execute(
        "SELECT json_group_array(coalesce((SELECT count FROM counts WHERE text = value), 0)),"
        " (SELECT records FROM state) FROM json_each(?)",
        as_json(_keys(fields, texts, bounds, numbered.vocabulary.strings())),
    ).fetchone()
    every = np.array(json.loads(found), np.int64) + extra
    filled, counts = every[: len(fields)], every[len(fields) : len(fields) + len(texts)]
    word_counts = every[len(fields) + len(texts) :]
    spans = np.zeros((len(texts), 2), np.float32)
    for at, part, kind in _ordered(fields, bounds):
        spans[part] = _spans(view, at, kind, texts[part], counts[part] / max(filled[at], 1))
    return TermCounts(records=records + extra, counts=counts, spans=spans, word_counts=word_counts)


def _spans(view: View, field: int, kind: str, texts: Sequence[str], widths: Floats) -> Floats:
    found = view.db.execute(
        "SELECT coalesce((SELECT share FROM ranks WHERE field = ?"
        f" AND ranks.value < CAST(asked.value AS {kind}) ORDER BY ranks.value DESC LIMIT 1), 0)"
        " FROM json_each(?) AS asked",
        (field, *as_json(texts)),
    )
    # Values that came after the fitting share a start, so each pushes the next one up.
    below = np.cumsum(widths) - widths
    starts = np.maximum.accumulate([share for (share,) in found] - below) + below
    return np.stack([starts, starts + widths], axis=1)


def key_of(field: int, text: str) -> str:
    return f"{field} {text}"


def _keys(
    fields: Sequence[Field], texts: Sequence[str] | Strings, bounds: Ints, words: Sequence[str]
) -> list[str]:
    """Of the fields, the values and the words. A position has no text, and is not counted."""
    keys, ends = [key_of(at, "") for at in range(len(fields))], bounds.tolist()
    for at, prefix in enumerate(keys[:]):
        keys += [prefix + text for text in texts[ends[at] : ends[at + 1]]]
    return [*keys, *words]


def _counts(fields: Sequence[Field], counts: Ints, bounds: Ints, word_counts: Numbers) -> Ints:
    """In the order of `_keys`."""
    counts = counts * np.repeat([not f.type.spatial for f in fields], np.diff(bounds))
    filled = np.diff(np.append(0, np.cumsum(counts))[bounds])
    return np.concatenate([filled, counts, word_counts]).astype(np.int64)


def _ordered(fields: Sequence[Field], bounds: Ints) -> Iterator[tuple[int, slice, str]]:
    """Each ordered field: its number, where its values are, and their type in SQL."""
    for at, field in enumerate(fields):
        if field.type.order:
            yield at, slice(int(bounds[at]), int(bounds[at + 1])), _SORTED_AS[field.type.order]
