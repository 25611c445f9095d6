"""Read a table or a query from a database, and write a new table to one."""

import csv
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import polars as pl

from samewise.core.errors import InputError
from samewise.core.locations import Database
from samewise.tables.drivers import Driver, driver_of, quoted
from samewise.tables.headers import distinct_names
from samewise.tables.outputs import check_file, replacing
from samewise.tables.text import full_text

_LISTED_TABLES = 20


def read_database(database: Database, notes: list[str]) -> pl.DataFrame:
    """The connection is read-only, whatever the query says."""
    if database.local is not None:
        database.local.stat()  # A driver would make a missing file, or blame something else.
    with _connected(database, write=False) as driver:
        if database.table is None and database.query is None:
            tables = [repr(name) for name in driver.fetch(driver.TABLES)[0].head(_LISTED_TABLES)]
            raise InputError(
                "it names no table. Add ::table=NAME or ::query=SQL to the URL. "
                f"The tables include {', '.join(tables) or 'none'}."
            )
        columns = driver.fetch(database.query or f"SELECT * FROM {_table(database)}")
    if not columns:
        raise InputError("the query gives no columns. Write a SELECT.")
    names = distinct_names([column.name for column in columns], notes)
    return pl.DataFrame(dict(zip(names, columns, strict=True)))


def check_new_table(database: Database) -> None:
    """Raise `InputError` unless the table can be made, by making it and rolling back."""
    table, driver = _table(database), driver_of(database)
    if database.local is not None:
        check_file(database.local)
        if not database.local.exists():
            driver.load()
            return
    with _connected(database, write=True) as connected:
        connected.create(table, {"trial": "TEXT"})


def write_database(frame: pl.DataFrame, database: Database) -> None:
    """Make and fill the table in one transaction. One that exists is never replaced."""
    if database.local is not None and not database.local.exists():
        with replacing(database.local) as temporary:
            temporary.unlink()  # DuckDB takes an empty file for a damaged one.
            _write(frame, replace(database, url=f"{database.scheme}:///{temporary}"))
    else:
        _write(frame, database)


def _write(frame: pl.DataFrame, database: Database) -> None:
    table = _table(database)
    # Names are alike to SQLite and DuckDB if they differ in letter case alone.
    folded = [name.lower() or "column_1" for name in frame.columns]
    names = [
        (name or old) + new.removeprefix(old)
        for name, old, new in zip(frame.columns, folded, distinct_names(folded, []), strict=True)
    ]
    with _connected(database, write=True) as driver:
        types = {name: driver.type_of(c.dtype) for name, c in zip(names, frame, strict=True)}
        cells = [c if types[n] else full_text(c) for n, c in zip(names, frame, strict=True)]
        driver.create(table, {name: sql or "TEXT" for name, sql in types.items()})
        driver.insert(table, pl.DataFrame({str(at): column for at, column in enumerate(cells)}))
        driver.connection.commit()


@contextmanager
def _connected(database: Database, *, write: bool) -> Iterator[Driver]:
    """Closing rolls back whatever was not committed."""
    driver = driver_of(database)
    module = driver.load()
    try:
        connected = driver(module, database, write)
        try:
            yield connected
        finally:
            connected.connection.close()
    except (module.Error, pl.exceptions.ComputeError) as error:
        said = str(error).strip().partition("\n")[0].rstrip(".")
        cure = (
            "Choose a new name: a table is never replaced."
            if write and "already exists" in said
            else "Check the URL, the names and your rights."
        )
        raise InputError(f"the database says {said!r}. {cure}") from None


def _table(database: Database) -> str:
    """A dot parts a schema from a table, unless it stands between double quotes."""
    if not database.table:
        raise InputError("it names no table. Add ::table=NAME to the URL.")
    parts = next(csv.reader([database.table.replace("\n", " ")], delimiter="."))
    driver_of(database).check_names(parts)
    return ".".join(map(quoted, parts))
