"""What differs between SQLite, DuckDB and PostgreSQL, each reached through its own driver."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from importlib import import_module
from pathlib import Path
from typing import Any, ClassVar

import polars as pl

from samewise.core.errors import InputError
from samewise.core.locations import Database
from samewise.tables.limits import check_width
from samewise.tables.values import column_of

_BATCH = 20_000
_POSTGRES_NAME_BYTES = 63
_CONNECT_SECONDS = 10
_PLAIN_TYPES: dict[Any, str] = {
    **dict.fromkeys((pl.Int8, pl.Int16, pl.Int32, pl.Int64), "BIGINT"),
    **dict.fromkeys((pl.UInt8, pl.UInt16, pl.UInt32), "BIGINT"),
    **dict.fromkeys((pl.Float32, pl.Float64), "DOUBLE PRECISION"),
    pl.Boolean: "BOOLEAN",
}


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


class Driver(ABC):
    """An open connection. One that may write has begun a transaction."""

    MODULE: ClassVar[str]
    EXTRA: ClassVar[str] = ""
    TABLES: ClassVar[str] = (
        "SELECT table_name FROM information_schema.tables "
        "WHERE table_schema NOT IN ('pg_catalog', 'information_schema') ORDER BY 1"
    )

    def __init__(self, module: Any, database: Database, write: bool) -> None:
        self.connection = self._connect(module, database, write)

    @classmethod
    def load(cls) -> Any:
        try:
            return import_module(cls.MODULE)
        except ImportError:
            raise InputError(
                f"this database needs {cls.MODULE}. Run: pip install 'samewise[{cls.EXTRA}]'"
            ) from None

    @staticmethod
    def check_names(names: Iterable[str]) -> None:
        """Raise `InputError` for a name that the database would not keep as it is."""
        for name in names:
            if "\0" in name:
                raise InputError(f"the name {name!r} holds a NUL. Rename it.")

    @staticmethod
    def type_of(dtype: pl.DataType) -> str | None:
        """The SQL type that holds every value of `dtype`, or None if only text does."""
        match dtype:
            case pl.Datetime(time_unit="ms" | "us", time_zone=zone):
                return "TIMESTAMPTZ" if zone else "TIMESTAMP"
            case pl.Decimal(precision=precision, scale=scale):
                return f"NUMERIC({precision}, {scale})"
        return {**_PLAIN_TYPES, pl.Date: "DATE", pl.Binary: "BYTEA"}.get(type(dtype))

    def fetch(self, query: str) -> list[pl.Series]:
        cursor = self.connection.execute(query)
        names = [column[0] for column in cursor.description or ()]
        check_width(len(names))
        columns: list[list[Any]] = [[] for _ in names]
        while names and (rows := cursor.fetchmany(_BATCH)):
            for column, values in zip(columns, zip(*rows, strict=True), strict=True):
                column += values
        return [column_of(name, columns.pop(0)) for name in names]

    def create(self, table: str, types: Mapping[str, str]) -> None:
        self.check_names(types)
        columns = ", ".join(f"{quoted(name)} {sql}" for name, sql in types.items())
        self.connection.execute(f"CREATE TABLE {table} ({columns})")

    @abstractmethod
    def insert(self, table: str, frame: pl.DataFrame) -> None: ...

    @abstractmethod
    def _connect(self, module: Any, database: Database, write: bool) -> Any: ...


class _Sqlite(Driver):
    MODULE = "sqlite3"
    TABLES = "SELECT name FROM sqlite_master WHERE type IN ('table', 'view') ORDER BY 1"

    @staticmethod
    def type_of(dtype: pl.DataType) -> str | None:
        return {**_PLAIN_TYPES, pl.Binary: "BLOB"}.get(type(dtype))

    def insert(self, table: str, frame: pl.DataFrame) -> None:
        marks = ", ".join("?" * frame.width)
        self.connection.executemany(f"INSERT INTO {table} VALUES ({marks})", frame.iter_rows())

    def _connect(self, module: Any, database: Database, write: bool) -> Any:
        uri = f"{_file(database).as_uri()}?mode={'rwc' if write else 'ro'}"
        connection = module.connect(uri, uri=True, isolation_level=None)
        connection.execute("BEGIN")
        return connection


class _Stream:
    """DuckDB needs PyArrow for a Polars frame, but not for a bare Arrow stream."""

    def __init__(self, frame: pl.DataFrame) -> None:
        self.__arrow_c_stream__ = frame.__arrow_c_stream__


class _DuckDb(Driver):
    MODULE = EXTRA = "duckdb"
    _AS_TEXT = ("hugeint", "uhugeint", "bignum", "interval", "enum", "map", "union", "bit")

    def fetch(self, query: str) -> list[pl.Series]:
        rows = self.connection.sql(query)
        if rows is None:
            return []
        parts = (
            f"#{at}{'::VARCHAR' if kind.id in self._AS_TEXT else ''} AS c{at}"
            for at, kind in enumerate(rows.types, 1)
        )
        frame = pl.DataFrame(rows.project(", ".join(parts)))
        return [column.alias(name) for name, column in zip(rows.columns, frame, strict=True)]

    def insert(self, table: str, frame: pl.DataFrame) -> None:
        self.connection.register("samewise rows", _Stream(frame))
        self.connection.execute(f'INSERT INTO {table} SELECT * FROM "samewise rows"')

    def _connect(self, module: Any, database: Database, write: bool) -> Any:
        # Without the prefix, a CSV file would open as a database in memory, and keep nothing.
        path, offline = f"duckdb:{_file(database)}", {"autoinstall_known_extensions": False}
        connection = module.connect(path, read_only=not write, config=offline)
        connection.execute("SET enable_progress_bar = false")
        return connection.begin()


class _Postgres(Driver):
    MODULE, EXTRA = "psycopg", "postgres"

    @staticmethod
    def check_names(names: Iterable[str]) -> None:
        for name in names:
            Driver.check_names([name])
            if len(name.encode()) > _POSTGRES_NAME_BYTES:
                raise InputError(
                    f"PostgreSQL would cut the name {name!r} to {_POSTGRES_NAME_BYTES} bytes. "
                    "Shorten it."
                )

    def insert(self, table: str, frame: pl.DataFrame) -> None:
        with self.connection.cursor().copy(f"COPY {table} FROM STDIN") as copy:
            for row in frame.iter_rows():
                copy.write_row(row)

    def _connect(self, module: Any, database: Database, write: bool) -> Any:
        url = f"postgresql:{database.url.partition(':')[2]}"
        settings = {"connect_timeout": _CONNECT_SECONDS, "client_encoding": "utf8"}
        settings |= module.conninfo.conninfo_to_dict(url) | database.secrets
        connection = module.connect(**settings)
        connection.read_only = not write
        return connection


_DRIVERS = {"sqlite": _Sqlite, "duckdb": _DuckDb, "postgresql": _Postgres, "postgres": _Postgres}


def driver_of(database: Database) -> type[Driver]:
    if database.scheme not in _DRIVERS or "://" not in database.url:
        raise InputError(
            "a URL must start with sqlite:///, duckdb:/// or postgresql://, and be a string, not "
            "a Path. Save anything else as a local file."
        )
    return _DRIVERS[database.scheme]


def _file(database: Database) -> Path:
    if database.local is None:
        raise InputError(f"it names no file. Write {database.scheme}:///PATH, with three slashes.")
    return database.local.absolute()
