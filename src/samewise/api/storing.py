"""The verbs that keep a resolved table alive: `index`, then `lookup`, `add` and the rest."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Self

import polars as pl

from samewise.api.found import Found, check_limits
from samewise.api.jobs import config_of, inputs_of, read_job
from samewise.api.maps import Shapes
from samewise.api.options.stores import Add, Export, LookUp, MakeStore, Refit, Remove
from samewise.api.store_lookup import look_up_in_store
from samewise.api.stored import Stored, as_given, changes_table, ids_in_words, with_clusters
from samewise.core.errors import InputError
from samewise.core.locations import FilePath
from samewise.core.options import listed, method_takes, takes
from samewise.core.progress import advancing
from samewise.core.threads import thread_limit
from samewise.core.wording import count_of
from samewise.engines.store import changing, fitting, identity
from samewise.engines.store.cells import table_of
from samewise.engines.store.file import Connection, StoreFile, check_new, creating
from samewise.engines.store.incoming import read_records, to_add
from samewise.engines.store.matches import MAX_MATCHES
from samewise.engines.store.rows import rows_with
from samewise.engines.store.setup import Setup, View
from samewise.resolve.model import Model
from samewise.resolve.summary import Summary
from samewise.tables import as_text, check_output, write_table
from samewise.tables.text import cell_text


@takes(MakeStore)
def index(call: MakeStore) -> Stored:
    """Resolve a table as `dedupe` does, and keep it in the new store `output`.

    The table needs real ids. Its labels, known entities and hard rules hold for as long as the
    store does. If it is `duplicate_free`, no two of its rows are ever merged.
    """
    config, table = config_of(replace(call, duplicate_free=False)), call.table
    check_new(call.output, inputs_of(call, config))
    with thread_limit(call.threads):
        job = read_job([table], None, config, call.model, call.labels)
        fitting.check_job(job)
        if call.duplicate_free:
            job = fitting.each_known(job, as_text(job.ids[0]))
        run, summary = fitting.fit_store(job)
        with creating(call.output) as db:
            fitting.create(db, run, config)
    rows = job.tables[0]
    frame = with_clusters(rows, run.clusters.cluster, run.clusters.confidence)
    return Stored(table=as_given(table, rows, frame), changes=changes_table([]), summary=summary)


class Store:
    """An open store, for many lookups or changes. Threads may share it, and processes its file."""

    def __init__(self, store: FilePath) -> None:
        self._file = StoreFile(store)
        self._setup: tuple[int, Setup] | None = None  # With its revision.
        try:
            _ = self.setup
        except InputError:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Store {self._file.name!r}>"

    def close(self) -> None:
        self._file.close()

    @property
    def path(self) -> Path:
        return self._file.path

    def warm_up(self) -> None:
        """Load the compiled code that the first lookup would otherwise wait for."""
        with self._viewing(self._file.reading()) as view:
            (first,) = view.db.execute("SELECT min(record) FROM rows").fetchone()
            rows = [row.cells for row in rows_with(view, "record", [first])[:1]]
        self.lookup(table_of(view.setup, rows), threshold=0)

    @property
    def setup(self) -> Setup:
        """The columns, the settings and the model, as they now are."""
        with self._viewing(self._file.reading()) as view:
            return view.setup

    @contextmanager
    def _viewing(self, transaction: AbstractContextManager[Connection]) -> Iterator[View]:
        with transaction as db:
            (revision,), held = db.execute("SELECT revision FROM state").fetchone(), self._setup
            if held is None or held[0] != revision:
                self._setup = held = revision, Setup.load(db)
            yield View(db, held[1])

    @method_takes(LookUp)
    def lookup(self, call: LookUp) -> Found:
        """Find the entity of each record of a table, of a dictionary, or of a list of those.

        Each gets up to `limit` entities whose probability reaches `threshold`, by default the
        store's. A long table is answered as `link` would answer it. Nothing is changed.
        """
        check_limits(call, MAX_MATCHES)
        check_output(call.output, [call.records, self.path])
        found = look_up_in_store(lambda: self._viewing(self._file.reading()), call)
        if call.output is not None:
            write_table(found.frame, call.output)
        return found

    @method_takes(Add)
    def add(self, call: Add) -> Stored:
        """Take new records, and changed ones in place of those with their ids; then any `labels`.

        All of it is kept or none. The result's table is the records with their `cluster_id`.
        """
        records, output, labels = call.records, call.output, listed(call.labels)
        if records is None and not labels:
            raise InputError("There is nothing to add. Give records, labels or both.")
        check_output(output, [records, *labels, self.path])
        setup = self.setup
        given = setup.types if records is None else read_records(setup, records)
        table = to_add(setup, given)
        with thread_limit(call.threads), self._viewing(self._file.writing()) as view:
            before, last = identity.last_change(view.db), identity.last_id(view.db)
            tally = changing.add(view, table, labels)
            rows = changing.named(view, as_text(table[setup.id]))
            changes, grown = identity.changes_since(view.db, before), _grown(view)
        frame = with_clusters(given, [r.cluster for r in rows], [r.confidence for r in rows])
        if output is not None:
            write_table(frame, output)
        kinds = (changing.NEW, changing.CHANGED, changing.UNCHANGED)
        founded = len({row.cluster for row in rows if row.cluster > last})
        headline = (
            f"{count_of(table.height, 'row')}: {', '.join(f'{tally[k]:,} {k}' for k in kinds)}. "
            f"{count_of(founded, 'entity is', 'entities are')} new."
        )
        if records is None:
            headline = "The labels are kept."
        summary = Summary(headline, details=ids_in_words(changes), doubts=grown)
        table = as_given(records, given, frame)
        return Stored(table=table, changes=changes_table(changes), summary=summary)

    @method_takes(Remove)
    def remove(self, call: Remove) -> Stored:
        """Erase the rows with an id, or with any of several, and every trace of their values.

        That rewrites the file, so remove many at once. The result's table is its `changes`.
        """
        ids = call.ids
        several = hasattr(ids, "__iter__") and not isinstance(ids, str | bytes)
        wanted = {cell_text(id) or "": None for id in (ids if several else [ids])}
        with thread_limit(call.threads), self._viewing(self._file.writing()) as view:
            before = identity.last_change(view.db)
            changing.remove(view, wanted)
            changes = identity.changes_since(view.db, before)
        with advancing("Erasing"):
            self._file.erase()
        headline = f"{count_of(len(wanted), 'row')} removed and erased."
        summary = Summary(headline, details=ids_in_words(changes))
        return Stored(table=changes_table(changes), changes=changes_table(changes), summary=summary)

    @method_takes(Refit)
    def refit(self, call: Refit) -> Stored:
        """Learn from the rows and labels as they now are, and resolve all of them again.

        A store that was given a `model`, now or before, keeps to it and learns nothing. Entities
        keep their ids. The result's table is its `changes`.
        """
        model, threshold = call.model, call.threshold
        loaded = model if model is None or isinstance(model, Model) else Model.load(model)
        with thread_limit(call.threads), self._viewing(self._file.writing()) as view:
            before = identity.last_change(view.db)
            summary = fitting.refit(view, loaded, threshold)
            changes = identity.changes_since(view.db, before)
        summary = replace(summary, details=summary.details | ids_in_words(changes))
        return Stored(table=changes_table(changes), changes=changes_table(changes), summary=summary)

    @method_takes(Export)
    def export(self, call: Export) -> Stored:
        """Every row, in order of arrival, with `cluster_id` and `confidence`.

        The result's `changes`, which that option writes to a file, are all there have ever been.
        """
        output, changes = call.output, call.changes
        check_output(output, [self.path], placed=True)
        check_output(changes, [self.path, output])
        with advancing("Reading"), self._viewing(self._file.reading()) as view:
            rows, cluster, confidence = fitting.read_rows(view)
            history, grown = identity.changes_since(view.db, 0), _grown(view)
        frame = with_clusters(rows, cluster, confidence)
        if output is not None:
            shapes = Shapes.of([rows], view.setup.fields, [output])
            write_table(frame, output, shapes.for_rows(frame))
        if changes is not None:
            write_table(changes_table(history), changes)
        things = count_of(pl.Series(cluster).n_unique(), "entity", "entities")
        headline = f"{count_of(rows.height, 'row')} in {things}."
        summary = Summary(headline, details=ids_in_words(history), doubts=grown)
        return Stored(table=frame, changes=changes_table(history), summary=summary)

    def successor(self, cluster_id: int) -> int | None:
        """The id that an entity has now: its own, or that of the one it was merged into.

        It is None if all its rows were removed. An id that was never given out is an error.
        """
        with self._file.reading() as db:
            return _current(db, cluster_id)

    def entity(self, cluster_id: int, *, output: FilePath | None = None) -> Stored:
        """The rows of an entity, or of its `successor`."""
        check_output(output, [self.path])
        with self._viewing(self._file.reading()) as view:
            now = _current(view.db, cluster_id)
            rows = rows_with(view, "cluster", [now] if now else [])
            history = identity.changes_of(view.db, cluster_id)
        table = table_of(view.setup, [row.cells for row in rows])
        frame = with_clusters(table, [r.cluster for r in rows], [r.confidence for r in rows])
        if output is not None:
            write_table(frame, output)
        fate = f"has {count_of(len(rows), 'row')}" if now else "is gone: its rows were removed"
        merged = f"was merged into {now}, which " if now not in (None, cluster_id) else ""
        summary = Summary(f"Entity {cluster_id} {merged}{fate}.")
        return Stored(table=frame, changes=changes_table(history), summary=summary)


def _current(db: Connection, cluster_id: int) -> int | None:
    if not 1 <= cluster_id <= identity.last_id(db):
        raise InputError(f"No entity has had the id {cluster_id}. Give a cluster_id of this store.")
    return identity.current_id(db, int(cluster_id))


def _grown(view: View) -> tuple[str, ...]:
    times = view.count_records() / view.setup.fitted_records
    advice = f"The store is {times:.1f} times as large as when it was fitted. Run `refit`."
    return (advice,) if times >= 2 else ()
