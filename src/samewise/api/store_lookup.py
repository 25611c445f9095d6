"""Look records up in a store: a long table as `link` would, and any others one by one."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import replace

import polars as pl

from samewise.api.found import FoundInStore
from samewise.api.options.stores import LookUp
from samewise.core.progress import advancing
from samewise.core.threads import batches
from samewise.engines.store.cells import table_of
from samewise.engines.store.fitting import read_rows
from samewise.engines.store.incoming import paired, read_records, to_look_up
from samewise.engines.store.matches import Match, Queries, matches
from samewise.engines.store.setup import View
from samewise.tables import as_table

Reading = Callable[[], AbstractContextManager[View]]  # Starts a transaction.

_AT_ONCE = 5000  # A longer read would hold up an erasure.
_MIN_TO_LINK, _MAX_ROWS_EACH = 100, 100  # Records in a table, and the store's for each of them.
_ROWS_TO_PAIR_BY = 5000


def look_up_in_store(reading: Reading, call: LookUp) -> FoundInStore:
    records, least, count = as_table(call.records), call.threshold, max(call.limit, 2)
    with reading() as view:
        setup = view.setup
    given = read_records(setup, records)
    others = paired(setup, given, lambda: _some_rows(reading))
    rows, missing = to_look_up(setup, given, others)
    long = rows.height >= _MIN_TO_LINK and not isinstance(records, Mapping | list | tuple)
    if long and _may_be_linked(reading, rows.height):
        found = _by_linking(reading, rows, least, count)
    else:
        found = _each_alone(reading, given, others, least, count)
    return FoundInStore(found, call.limit, given, records, setup, missing, list(others))


def _some_rows(reading: Reading) -> pl.DataFrame:
    with reading() as view:
        found = view.db.execute("SELECT cells FROM rows LIMIT ?", (_ROWS_TO_PAIR_BY,))
        return table_of(view.setup, [cells for (cells,) in found])


def _may_be_linked(reading: Reading, rows: int) -> bool:
    """Whether the store is not far larger, and knows nothing that a link would lack."""
    with reading() as view:
        setup, config = view.setup, view.setup.config
        (labels,) = view.db.execute("SELECT count(*) FROM labels").fetchone()
        taught = labels or setup.given_model or config.entity or setup.model.hierarchies.categories
        return (
            not (taught or config.must_differ) and 0 < view.count_records() <= _MAX_ROWS_EACH * rows
        )


def _by_linking(
    reading: Reading, rows: pl.DataFrame, least: float | None, count: int
) -> list[list[Match]]:
    from samewise.api.table_lookup import look_up_in_table

    with advancing("Reading"), reading() as view:
        setup, (table, clusters, _) = view.setup, read_rows(view)
    fields = [f for f in setup.fields if any(rows[name].count() for name in f.columns)]
    names = [name for field in fields or setup.fields for name in field.columns]
    rows = pl.DataFrame([rows[name] for name in dict.fromkeys((*names, *setup.constrained))])
    config = replace(setup.config, keys=None)
    return look_up_in_table(table, rows, config, count, least, clusters).matches


def _each_alone(
    reading: Reading,
    given: pl.DataFrame,
    others: Mapping[str, pl.Series],
    least: float | None,
    count: int,
) -> list[list[Match]]:
    found: list[list[Match]] = []
    asked: Queries | None = None
    with advancing("Looking up", given.height) as advance:
        for part in batches(given.height, _AT_ONCE):
            with reading() as view:
                if asked is None or asked.setup is not view.setup:
                    asked = Queries.of(view.setup, to_look_up(view.setup, given, others)[0])
                found += matches(view, asked, part, least, count)
            advance(part.stop - part.start)
    return found
