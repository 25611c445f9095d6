"""Where a table is, and how to read it: a file or a database, with its options.

Each has a spelling as one string, such as `book.xlsx::sheet=Orders`, for commands and configs.
"""

import os
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Protocol
from urllib.parse import unquote

from samewise.core.errors import InputError

FilePath = str | os.PathLike[str]

_URL = r"[A-Za-z][A-Za-z0-9+]+:/"  # A drive has one letter, and `Path` leaves one slash.
_SECRET_SETTING = re.compile(r"(?<=[?&])(\w*(?:password|pwd|secret|token))=([^&]*)&?", re.I)
# A password runs to the last @, whatever it holds. A port before settings is not one.
_SECRET_LOGIN = re.compile(rf"^({_URL}/?[^:/]*):(?!\d+/\w*\?\w+=)(.*)@", re.S)
_DELIMITER_NAMES = {"comma": ",", "semicolon": ";", "tab": "\t", r"\t": "\t", "bar": "|"}


@dataclass(frozen=True)
class File:
    """A path, with whatever its name and content do not settle. It serves wherever a path does.

    `header_row` counts from 1, as an editor or a spreadsheet does. `format` stands for an ending.

    >>> print(File("orders.xlsx", sheet="March", header_row=3))
    orders.xlsx::sheet=March::header_row=3
    """

    path: FilePath
    sheet: str | None = field(default=None, kw_only=True)
    header_row: int | None = field(default=None, kw_only=True)
    delimiter: str | None = field(default=None, kw_only=True)
    encoding: str | None = field(default=None, kw_only=True)
    format: str | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        if re.match(_URL, os.fspath(self.path)):
            raise InputError("A File is local. For a database, use Database(url, table=...).")
        row = self.header_row
        if row is not None and not (isinstance(row, int) and 0 < row < 2**31):
            raise InputError(f"header_row is a number from 1, not {row!r}.")
        if self.delimiter is not None:
            delimiter = _DELIMITER_NAMES.get(self.delimiter, self.delimiter)
            if len(delimiter.encode()) != 1 or delimiter in '"\r\n':
                raise InputError(
                    f"The delimiter {delimiter!r} is not one ASCII character. "
                    "Give one, or comma, semicolon, tab or bar."
                )
            object.__setattr__(self, "delimiter", delimiter)

    @property
    def options(self) -> dict[str, Any]:
        return {name: value for name in _OPTIONS[File] if (value := vars(self)[name]) is not None}

    @property
    def local(self) -> Path:
        return Path(self.path)

    def under(self, folder: Path) -> "File":
        """The same, with a relative path starting from `folder`."""
        return replace(self, path=folder / self.path)

    def __fspath__(self) -> str:
        return os.fspath(self.path)

    def __str__(self) -> str:
        return _spelled(os.fspath(self.path), self.options)


@dataclass(frozen=True)
class Database:
    """A `table` or a `query` in SQLite, DuckDB or PostgreSQL. It serves wherever a path does.

    Passwords are taken out of the URL and kept apart, so that no text made of this holds one.

    >>> print(Database("postgresql://ann:secret@localhost/shop", table="people"))
    postgresql://ann@localhost/shop::table=people
    """

    url: str
    table: str | None = field(default=None, kw_only=True)
    query: str | None = field(default=None, kw_only=True)
    secrets: dict[str, str] = field(default_factory=dict, init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        if not re.match(_URL, self.url):
            raise InputError("A database is named by a URL, such as sqlite:///shop.db.")
        if self.table is not None and self.query is not None:
            raise InputError("Give a database's table or a query, not both.")
        self.secrets.update((k, unquote(v)) for k, v in _SECRET_SETTING.findall(self.url))
        url = _SECRET_SETTING.sub("", self.url).rstrip("?&")
        if login := _SECRET_LOGIN.match(url):
            self.secrets["password"] = unquote(login[2])
            url = f"{login[1]}@{url[login.end() :]}"
        object.__setattr__(self, "url", url)

    @property
    def scheme(self) -> str:
        """The kind of database, less any driver that the URL names for another library."""
        return re.split("[:+]", self.url)[0].lower()

    @property
    def local(self) -> Path | None:
        """The database's file, if it is one."""
        path = self.url.partition(":///")[2]
        return Path(path) if path and self.scheme in ("sqlite", "duckdb") else None

    def under(self, folder: Path) -> "Database":
        """The same, with a relative path starting from `folder`."""
        local = self.local
        return self if local is None else replace(self, url=f"{self.scheme}:///{folder / local}")

    def __fspath__(self) -> str:
        return str(self)

    def __str__(self) -> str:
        return _spelled(self.url, {"table": self.table, "query": self.query})


_OPTIONS = {kind: [f.name for f in fields(kind) if f.kw_only] for kind in (File, Database)}


def locate(path: FilePath) -> File | Database:
    """Read the options in a path's spelling. `str` of the result is safe to show.

    >>> locate("orders.csv::delimiter=tab") == File("orders.csv", delimiter="\\t")
    True
    """
    if isinstance(path, File | Database):
        return path
    text = os.fspath(path)
    if re.match(_URL, text):  # Any other :: belongs to an address or to a cast in the query.
        url, *parts = re.split(r"::(table|query)=", text, maxsplit=1)
        return Database(url, **dict(zip(parts[::2], parts[1::2], strict=True)))
    name, *parts = re.split(r"::([\w-]+)=", text)
    keys = [key.replace("-", "_") for key in parts[::2]]
    options: dict[str, Any] = dict(zip(keys, parts[1::2], strict=True))
    for unknown in options.keys() - _OPTIONS[File]:
        raise InputError(
            f"A file has no option {unknown!r}. Use {', '.join(_OPTIONS[File])}; or name a "
            "database by its URL, as in sqlite:///shop.db::table=people."
        )
    if options.get("header_row", "").isdecimal():
        options["header_row"] = int(options["header_row"])
    return File(name, **options)


def _spelled(start: str, options: dict[str, Any]) -> str:
    return start + "".join(f"::{k}={v}" for k, v in options.items() if v is not None)


class Frame(Protocol):
    """A pandas, Polars or Arrow table."""

    @property
    def columns(self) -> Any: ...


Source = FilePath | Frame
Sources = Source | Sequence[Source]
Listed = Source | Sequence[str | None]  # A table, a Series, or the strings of one column.
BasketSource = Source | Iterable[Collection[Any]]
Incoming = Listed | Mapping[str, Any] | Sequence[Mapping[str, Any]]  # Or records' cells.
