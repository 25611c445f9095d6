"""Write a file whole or not at all, and know beforehand that it can be written."""

import errno
import os
import shutil
import sys
import uuid
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import IO

import polars as pl

from samewise.core.errors import InputError
from samewise.core.interrupts import scratch
from samewise.core.locations import Database, File, FilePath, locate
from samewise.tables.streams import is_stream, refuse_options


def check_writable(path: FilePath | None, inputs: Iterable[object] = ()) -> None:
    """Raise `InputError` unless the file `path` can be written and is none of `inputs`.

    `None` stands for no file, and passes.
    """
    if path is None:
        return
    place = locate(path)
    with writing(place):
        target = _target(place)
        check_apart(place, inputs)
        check_file(target)


def check_file(target: Path) -> None:
    """Raise `InputError`, with just the cause and the cure, unless `target` can be written."""
    if target.exists():
        if not target.is_file():
            raise InputError("it is a folder or a device. Name a file.")
        if not os.access(target, os.W_OK):
            raise InputError("it is read-only. Choose another name, or allow writing.")
    if not target.parent.is_dir():
        raise InputError("its folder does not exist. Create the folder, or choose another.")
    try:  # Permissions do not tell all: root has them even where no file can be made.
        with _beside(target) as trial:
            trial.touch()
    except OSError as error:
        raise InputError(
            f"no file can be made in its folder ({error.strerror}). Choose another folder."
        ) from None


def check_apart(output: File | Database, others: Iterable[object]) -> None:
    """Raise `InputError` if `output` is, under any name, one of the paths among `others`."""
    for other in others:
        if isinstance(other, str | os.PathLike) and _same(output, locate(other)):
            raise InputError("it is one of the inputs or another output. Choose another name.")


@contextmanager
def replacing(path: FilePath) -> Iterator[Path]:
    """Yield an empty temporary file that becomes `path` if the block ends without an error.

    A file already at `path` keeps its permissions, and a symbolic link is written through.
    """
    place = locate(path)
    with writing(place), _beside(target := _target(place)) as temporary:
        temporary.touch(exist_ok=False)
        if target.exists():
            shutil.copymode(target, temporary)
        yield temporary
        with temporary.open("ab") as written:
            os.fsync(written.fileno())  # Or a power cut could leave the new name on no data.
        temporary.replace(target)


@contextmanager
def opened(file: File) -> Iterator[IO[bytes]]:
    """Open a pipe as it is, and any other file so that it appears whole."""
    if not is_stream(file):
        with replacing(file.path) as temporary, temporary.open("wb") as stream:
            yield stream
        return
    with writing(file):
        sys.stdout.flush()
        if str(file.local) == "-":
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
        else:
            with file.local.open("ab") as stream:
                yield stream


@contextmanager
def writing(place: File | Database) -> Iterator[None]:
    """Name `place` in any error."""
    try:
        yield
    except InputError as error:
        raise InputError(f"Cannot write {str(place)!r}: {error}") from None
    except (OSError, pl.exceptions.ComputeError) as error:
        if "Broken pipe" in str(error):  # Polars keeps the words and drops the number.
            raise BrokenPipeError(errno.EPIPE, "The reader has left") from error
        raise InputError(
            f"Cannot write {str(place)!r}: {getattr(error, 'strerror', None) or error}. "
            "Check the folder and its free space, and close any program that has the file open."
        ) from error


def _target(place: File | Database) -> Path:
    if isinstance(place, Database) or is_stream(place):
        raise InputError("only a table can go to a database, a pipe or a device. Name a file.")
    refuse_options(place, *place.options)
    return Path(os.path.realpath(place.path))


def _beside(target: Path) -> AbstractContextManager[Path]:
    return scratch(target.with_name(f".samewise-{uuid.uuid4().hex}.tmp"))


def _same(output: File | Database, other: File | Database) -> bool:
    if isinstance(output, Database) and isinstance(other, Database):
        return output == other  # Any other table that exists is refused for existing.
    if output.local is None or other.local is None:
        return False
    if str(output.local) == "-":
        return False
    source = Path("/dev/stdin") if str(other.local) == "-" else other.local
    if output.local.exists():
        return output.local.is_file() and source.exists() and source.samefile(output.local)
    return os.path.realpath(source) == os.path.realpath(output.local)
