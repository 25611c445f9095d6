"""A small table of decisions on disk, which several programs may change at once."""

import codecs
import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import polars as pl
from filelock import FileLock, Timeout

from samewise.core.errors import InputError
from samewise.tables import read_table, replacing
from samewise.tables.delimited import write_delimited
from samewise.tables.dialects import delimiter_of
from samewise.tables.encoding import as_utf8
from samewise.tables.headers import TOP_ROWS

_SEPARATORS = {".csv": ",", ".tsv": "\t"}
_PATIENCE_S = 30


class Ledger:
    """Only CSV and TSV, whose cells are all text, so that writing one back alters none."""

    def __init__(self, path: str | os.PathLike[str], blank: pl.DataFrame) -> None:
        """`blank` is the table while there is no file."""
        self.path, self._blank = Path(path).absolute(), blank
        if (ending := self.path.suffix.lower()) not in _SEPARATORS:
            raise InputError(
                f"Cannot keep answers in {os.fspath(path)!r}: it would be written anew for each, "
                "which only .csv and .tsv bear without loss. Save it as one of those."
            )
        self._separator = _SEPARATORS[ending]

    def content(self) -> bytes:
        try:
            return self.path.read_bytes()
        except FileNotFoundError:
            return b""
        except OSError as error:
            raise InputError(f"Cannot read {str(self.path)!r}: {error.strerror}.") from error

    def read(self) -> pl.DataFrame:
        if not (content := self.content()).strip():
            return self._blank
        frame = read_table(self.path)
        top = as_utf8(content, None, []).decode().lstrip().splitlines(keepends=True)[:TOP_ROWS]
        if frame.columns[0] not in top[0]:
            raise InputError(
                f"Cannot keep answers in {str(self.path)!r}: what stands above its header would "
                "be lost. Remove those lines."
            )
        self._separator = delimiter_of(top, self._separator)
        return frame

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Read and write inside this block, so that no other writer's change is lost."""
        target = self.path.resolve()
        lock = FileLock(target.with_name(f".{target.name}.lock"))
        try:
            lock.acquire(_PATIENCE_S)
        except OSError as error:
            why = "another review holds it" if isinstance(error, Timeout) else error.strerror
            raise InputError(f"Cannot lock {str(self.path)!r}: {why}. Try again.") from error
        try:
            yield
        finally:
            lock.release()

    def write(self, frame: pl.DataFrame) -> None:
        """Once this returns, the table survives a crash; until then the old one does."""
        text = io.BytesIO()
        # Excel needs a mark to read UTF-8, where the file had one or had another encoding.
        if (content := self.content()) != as_utf8(content, None, []):
            text.write(codecs.BOM_UTF8)
        write_delimited(frame, text, self._separator)
        with replacing(self.path) as temporary:
            temporary.write_bytes(text.getvalue())
        if os.name == "posix":  # The new name is the folder's to remember.
            folder = os.open(self.path.resolve().parent, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)
