"""A file's format and its bytes, whether it is on disk, gzipped or a pipe."""

import gzip
import io
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from samewise.core.errors import InputError
from samewise.core.locations import Database, File, FilePath, locate
from samewise.tables.encoding import as_utf8
from samewise.tables.limits import check_unpacked

_CHUNK_BYTES = 2**24
_DESCRIPTORS = ("/dev/stdin", "/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/self/fd/")


def is_stream(file: File) -> bool:
    """Whether `file` is a pipe, a device or an open descriptor: not a name that can be replaced."""
    path = file.local
    named = str(path) == "-" or path.as_posix().startswith(_DESCRIPTORS)
    return named or path.is_fifo() or path.is_char_device()


def ending_of(path: FilePath) -> str:
    """The ending that gives a file's format, such as ".csv.gz"; empty for a database.

    >>> ending_of("a.b.CSV.gz"), ending_of("-"), ending_of("export::format=jsonl")
    ('.csv.gz', '.csv', '.jsonl')
    """
    file = locate(path)
    if isinstance(file, Database):
        return ""
    name = (f".{file.format}" if file.format else file.local.name).lower()
    bare = name.removesuffix(".gz")
    if "." not in bare:
        return ".csv" if is_stream(file) else ""
    return name[bare.rindex(".") :]


@contextmanager
def reading(place: File | Database) -> Iterator[list[str]]:
    """Name `place` in any error, and tell the user whatever is added to the list of notes."""
    notes: list[str] = []
    try:
        yield notes
    except InputError as error:
        raise InputError(f"Cannot read {str(place)!r}: {error}") from None
    except FileNotFoundError:
        cause = "there is no such file. Check the path."
        raise InputError(f"Cannot read {str(place)!r}: {cause}") from None
    except OSError as error:
        cause = f"{error.strerror}. Name a file that you may read."
        raise InputError(f"Cannot read {str(place)!r}: {cause}") from None
    if notes:
        import logging

        logging.getLogger("samewise").warning("In %r: %s.", str(place), "; ".join(notes))


def read_bytes(file: File) -> bytes:
    """Polars is never given the path, since it would expand a glob and fetch a URL."""
    data = sys.stdin.buffer.read() if str(file.local) == "-" else file.local.read_bytes()
    return _unpacked(data) if ending_of(file).endswith(".gz") else data


def read_utf8(path: FilePath) -> bytes:
    """The text of a file that is not a table, with LF at the end of each line."""
    file = locate(path)
    with reading(file) as notes:
        if isinstance(file, Database):
            raise InputError("a text file is needed here, not a database. Export the lines to one.")
        refuse_options(file, "sheet", "header_row", "delimiter")
        text = as_utf8(read_bytes(file), file.encoding, notes)
    return text.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in text else text


def refuse_options(file: File, *names: str) -> None:
    for name in names:
        if name in file.options:
            raise InputError(f"the option {name} has no use here. Leave it out.")


def _unpacked(packed: bytes) -> bytes:
    source, whole = io.BytesIO(packed), io.BytesIO()
    try:
        with gzip.GzipFile(fileobj=source) as stream:
            while whole.write(stream.read(_CHUNK_BYTES)):
                check_unpacked(whole.tell(), source.tell(), "If that is right, unpack it first.")
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(
            "it is cut short or not gzip. Copy it again, or correct its ending."
        ) from error
    return whole.getvalue()
