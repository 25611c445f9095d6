"""The SQLite file: its format version, its transactions, and what its failures mean."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from os import PathLike
from pathlib import Path
from typing import Any

from samewise.core.errors import InputError
from samewise.core.locations import File, FilePath, locate
from samewise.tables import check_writable, replacing

VERSION = 2
WAIT_SECONDS = 600.0  # For another writer to finish.
_APPLICATION = int.from_bytes(b"SmWs")
_SQLITE = b"SQLite format 3"
_SETTINGS = (
    "secure_delete = ON",
    "synchronous = FULL",
    "trusted_schema = OFF",
    f"mmap_size = {2**31}",
    "cache_size = -100000",
    f"journal_size_limit = {2**24}",
)

Connection = sqlite3.Connection


class StoreError(InputError):
    """The file, and not what was asked of it, is at fault."""


def as_json(values: Iterable[Any]) -> tuple[str]:
    """The parameter of a `json_each(?)`, for numbers or for texts with no NUL."""
    return (json.dumps(list(values), ensure_ascii=False),)


def is_store(source: object) -> bool:
    """Whether a source is a path to be opened as a store: a SQLite file, or one named like it."""
    if not isinstance(source, str | PathLike) or not isinstance(place := locate(source), File):
        return False
    if not place.local.is_file():
        return place.local.suffix in (".db", ".sqlite")
    with place.local.open("rb") as file:
        return file.read(len(_SQLITE)) == _SQLITE or place.local.suffix in (".db", ".sqlite")


def check_new(path: FilePath, inputs: Iterable[object]) -> None:
    """Raise `InputError` unless a store can be made at `path` with nothing lost."""
    check_writable(path, inputs)
    if Path(path).exists() and Path(path).stat().st_size:
        raise InputError(
            f"{str(path)!r} exists already. If it is a store, its ids and labels would be lost: "
            "use `add` or `refit` on it. Otherwise choose another name, or delete it first."
        )


@contextmanager
def creating(path: FilePath) -> Iterator[Connection]:
    """Yield an empty store, which appears at `path` only if the block ends without an error."""
    with replacing(path) as temporary:
        try:
            with closing(sqlite3.connect(temporary, isolation_level=None)) as db:
                db.executescript(f"""
                    PRAGMA page_size = 2048; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;
                    PRAGMA application_id = {_APPLICATION}; PRAGMA user_version = {VERSION};
                    PRAGMA cache_size = -100000; PRAGMA secure_delete = ON; BEGIN
                """)
                yield db
                db.execute("COMMIT")
                db.execute("PRAGMA journal_mode = WAL")
        except sqlite3.OperationalError as error:
            raise OSError(str(error)) from error
        for ending in ("-wal", "-shm"):  # SQLite would replay a deleted store's log into this one.
            Path(f"{Path(path).resolve()}{ending}").unlink(missing_ok=True)


class StoreFile:
    """Any number of threads and processes may read while one writes."""

    def __init__(self, path: FilePath) -> None:
        self.name, self._idle = str(locate(path)), list[Connection]()
        if not Path(self.name).is_file():
            raise InputError(f"There is no store {self.name!r}. Make one with `samewise index`.")
        self.path = Path(self.name).resolve()
        with self._connection() as db:
            application, version = (
                db.execute(f"PRAGMA {name}").fetchone()[0]
                for name in ("application_id", "user_version")
            )
        if application != _APPLICATION or version > VERSION:
            self.close()
        if application != _APPLICATION:
            raise StoreError(f"{self.name!r} is not a store. Make one with `samewise index`.")
        if version > VERSION:
            raise StoreError(
                f"The store {self.name!r} has format version {version}, and this samewise reads "
                f"up to {VERSION}. Upgrade samewise."
            )

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """The store stays as it was at the first read, whatever is written meanwhile."""
        with self._connection() as db:
            db.execute("BEGIN")
            yield db

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """All that the block writes is kept, or none of it."""
        with self._connection(" Nothing was changed.") as db:
            db.execute("BEGIN IMMEDIATE")
            yield db
            db.execute("COMMIT")

    def erase(self) -> None:
        """Rewrite the file and empty its log, if a removal has not yet been followed by that.

        SQLite zeroes what it deletes, but leaves behind copies of what it once moved between pages.
        """
        unfinished = " The rows are removed, but not yet erased: run `remove` again with no ids."
        with self._connection(unfinished) as db:
            (removals,) = db.execute("SELECT unerased FROM state").fetchone()
            if removals:
                db.execute("VACUUM")
                if db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                    raise StoreError(f"Another program holds {self.name!r} open.{unfinished}")
                db.execute("UPDATE state SET unerased = 0 WHERE unerased = ?", (removals,))

    @contextmanager
    def _connection(self, outcome: str = "") -> Iterator[Connection]:
        try:
            try:
                db = self._idle.pop()
            except IndexError:
                db = self._connect()
            try:
                yield db
            finally:
                db.rollback()
                self._idle.append(db)
        except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
            raise
        except sqlite3.DatabaseError as error:
            raise StoreError(self._explained(error) + outcome) from error

    def _connect(self) -> Connection:
        address = f"{self.path.as_uri()}?mode=rw"
        db = sqlite3.connect(
            address, timeout=WAIT_SECONDS, isolation_level=None, check_same_thread=False, uri=True
        )
        for setting in _SETTINGS:
            db.execute(f"PRAGMA {setting}")
        return db

    def _explained(self, error: sqlite3.DatabaseError) -> str:
        match getattr(error, "sqlite_errorcode", 0) & 0xFF:
            case sqlite3.SQLITE_NOTADB:
                return f"{self.name!r} is not a store. Make one with `samewise index`."
            case sqlite3.SQLITE_BUSY:
                cure = "Try again when the other change has ended"
            case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
                cure = "Check the free space on its disk and on that of temporary files"
            case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_PERM:
                cure = "Allow writing to it and to its folder"
            case _:
                cure = "It may be damaged or cut short: restore it from a backup"
        return f"Cannot use the store {self.name!r}: {error}. {cure}."
