"""Add, change and remove rows, and take the user's decisions on them."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from samewise.core.arrays import Pairs
from samewise.core.errors import InputError
from samewise.core.locations import Source
from samewise.core.progress import advancing
from samewise.core.threads import batches
from samewise.engines.store import counts, identity, postings, spatial_index
from samewise.engines.store.cells import row_texts, table_of
from samewise.engines.store.file import as_json
from samewise.engines.store.forgetting import forget
from samewise.engines.store.recluster import recluster
from samewise.engines.store.records import Kept, clean_table, find, insert, load, number
from samewise.engines.store.rows import Row, names_of, row_named, rows_with
from samewise.engines.store.search import entries_of
from samewise.engines.store.setup import View
from samewise.resolve.labels.conflicts import check_pairs, each
from samewise.resolve.labels.files import Judged, blaming, gathered, plain_lines
from samewise.tables import added_column, as_text

_ROWS_AT_ONCE = 10_000
NEW, CHANGED, UNCHANGED = "new", "changed", "unchanged"


def add(view: View, table: pl.DataFrame, labels: Sequence[Source]) -> Counter[str]:
    """Take rows with distinct ids, then `labels`; count the new, changed and unchanged rows."""
    records, texts = clean_table(view.setup, table), list(row_texts(view.setup, table))
    tally = Counter[str]()
    with advancing("Adding", table.height) as advance:
        for part in batches(table.height, _ROWS_AT_ONCE):
            final = part.stop == table.height
            view = _add_some(view, texts[part], records[part], labels if final else (), tally)
            advance(part.stop - part.start)
    return tally


def _add_some(
    view: View,
    texts: Sequence[tuple[str, str | None, str]],
    records: Sequence[Kept],
    labels: Sequence[Source],
    tally: Counter[str],
) -> View:
    db, fresh = view.db, list[Kept]()
    (highest,) = db.execute("SELECT coalesce(max(number), -1) FROM records").fetchone()
    replaced, opened = list[Row](), {identity.NEW}
    for (id, known, cells), record in zip(texts, records, strict=True):
        old = row_named(view, id)
        tally[NEW if old is None else UNCHANGED if old.cells == cells else CHANGED] += 1
        if old and old.cells == cells:
            continue
        if old and view.setup.config.entity is None:
            known = old.known  # It is still an entry of a list that is free of duplicates.
        if (kept := find(view, record)) is None:
            fresh.append(kept := record._replace(number=highest + 1 + len(fresh)))
            insert(view, [kept])
        db.execute(
            "INSERT INTO rows VALUES (NULL, :id, :record, :new, 0, :known, :cells) ON CONFLICT (id)"
            " DO UPDATE SET record = :record, known = :known, cells = :cells",
            {"id": id, "record": kept.number, "new": identity.NEW, "known": known, "cells": cells},
        )
        if old and (old.record, old.known) == (kept.number, known):
            continue
        if old:
            replaced.append(old)
            opened.add(old.cluster)
        peer = db.execute(
            "SELECT cluster FROM rows WHERE known = ? AND id != ? ORDER BY number LIMIT 1",
            (known, id),
        )
        opened.update(cluster for (cluster,) in peer)
    if fresh:
        _enter(view, fresh)
    view = _drop_unused(view, {row.record for row in replaced})
    near = _survey(view, fresh) if fresh and view.setup.position else None
    opened |= _judge(view, labels)
    recluster(view, rows_with(view, "cluster", opened), near, changed=[r.number for r in replaced])
    return view


def _enter(view: View, fresh: Sequence[Kept]) -> None:
    counts.add(view, number(view.setup, fresh))
    postings.add(view.db, entries_of(view.setup, fresh))
    if view.setup.position:
        spatial_index.add(view, fresh)


def _survey(view: View, fresh: Sequence[Kept]) -> Pairs:
    surveyed, near = spatial_index.survey(view, fresh)
    view.db.executemany(
        "UPDATE records SET spot = ? WHERE number = ?", ((r.context, r.number) for r in surveyed)
    )
    return near


def _drop_unused(view: View, numbers: set[int]) -> View:
    """Take out those of these records that no row has now, and what the model knows of them."""
    unused = load(view, numbers - {row.record for row in rows_with(view, "record", numbers)})
    if not unused:
        return view
    setup, numbered = view.setup, number(view.setup, unused)
    view.db.executemany("DELETE FROM records WHERE number = ?", ((r.number,) for r in unused))
    postings.remove(view.db, entries_of(setup, unused))
    if setup.position:
        spatial_index.remove(view, unused)
    model = forget(setup.model, counts.remove(view, numbered), numbered.values.strings())
    if model is setup.model:
        return view
    setup = replace(setup, model=model)
    setup.save(view.db)
    return View(view.db, setup)


def _judge(view: View, sources: Sequence[Source]) -> set[int]:
    """Keep the answers, in place of any earlier ones; give the clusters that must be redone."""
    if not sources:
        return set()
    frames = [plain_lines(source) for source in sources]
    ids = {
        id
        for frame in frames
        for side in ("left_id", "right_id")
        if (name := added_column(frame, side))
        for id in as_text(frame[name]).drop_nulls()
    }
    rows = sorted(filter(None, (row_named(view, id) for id in ids)))
    names, judged = names_of(rows, table_of(view.setup, [row.cells for row in rows])), []
    for source, frame in zip(sources, frames, strict=True):
        with blaming("labels", source):
            judged.append(Judged.of(frame, names))
    answers = gathered(judged, np.full(len(rows), -1, np.int32))
    check_pairs(answers, names)
    verdicts = {
        pair: same
        for same, pairs in ((None, answers.unsure), (True, answers.yes), (False, answers.no))
        for pair in each(pairs)
    }
    opened: set[int] = set()
    for (left, right), same in verdicts.items():
        a, b = rows[left], rows[right]
        written = view.db.execute(
            "DELETE FROM labels WHERE low = :low AND high = :high"
            if same is None
            else "INSERT INTO labels VALUES (:low, :high, :same)"
            " ON CONFLICT (low, high) DO UPDATE SET same = :same WHERE same != :same",
            {"low": a.number, "high": b.number, "same": same},
        )
        if written.rowcount and same != (a.cluster == b.cluster != identity.NEW):
            opened |= {a.cluster, b.cluster}
        elif written.rowcount and same:
            view.db.execute(
                "UPDATE rows SET confidence = 1 WHERE number IN (?, ?)", (a.number, b.number)
            )
    return opened


def remove(view: View, ids: Collection[str]) -> None:
    """Take out these rows and their labels, and split whatever only they held together."""
    rows = named(view, ids)
    numbers, clusters = as_json(row.number for row in rows), {row.cluster for row in rows}
    for table, column in (("rows", "number"), ("labels", "low"), ("labels", "high")):
        view.db.execute(
            f"DELETE FROM {table} WHERE {column} IN (SELECT value FROM json_each(?))", numbers
        )
    view = _drop_unused(view, {row.record for row in rows})
    rest = rows_with(view, "cluster", clusters)
    emptied = sorted(clusters - {row.cluster for row in rest})
    identity.record(view.db, ((identity.REMOVED, cluster, None) for cluster in emptied))
    recluster(view, rest, only_split=True)
    view.db.execute("UPDATE state SET unerased = unerased + ?", (len(rows),))


def named(view: View, ids: Iterable[str]) -> list[Row]:
    found = {id: row_named(view, id) for id in ids}
    if missing := [id for id, row in found.items() if row is None]:
        more = f", nor {len(missing) - 1:,} more of the ids" if len(missing) > 1 else ""
        raise InputError(
            f"The store has no row with the id {missing[0]!r}{more}. Nothing was changed. "
            f"Give values of its column {view.setup.id!r}."
        )
    return list(filter(None, found.values()))
