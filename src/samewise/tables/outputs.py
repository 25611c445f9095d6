"""Write a file whole or not at all, and know beforehand that it can be written."""

import os
import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from samewise.runtime.errors import InputError

FilePath = str | os.PathLike[str]


def check_writable(path: FilePath | None, inputs: Iterable[object] = ()) -> None:
    """Raise `InputError` unless `path` can be written and is none of the paths among `inputs`.

    `None` stands for no file, and passes.
    """
    if path is None:
        return
    with _blaming(path):
        target = Path(path).resolve()
        files = [Path(source) for source in inputs if isinstance(source, str | os.PathLike)]
        if any(
            f.resolve() == target or (f.exists() and target.exists() and f.samefile(target))
            for f in files
        ):
            raise InputError("it is one of the inputs or another output. Choose another name.")
        if target.exists():
            if not target.is_file():
                raise InputError("it is a folder or a device. Name a file.")
            if not os.access(target, os.W_OK):
                raise InputError("it is read-only. Choose another name, or allow writing.")
        if not target.parent.is_dir():
            raise InputError("its folder does not exist. Create the folder, or choose another.")
        if not os.access(target.parent, os.W_OK | os.X_OK):
            raise InputError("its folder is read-only. Choose another, or allow writing.")


@contextmanager
def replacing(path: FilePath) -> Iterator[Path]:
    """Yield an empty temporary file that becomes `path` if the block ends without an error.

    A file already at `path` keeps its permissions, and a symbolic link is written through.
    """
    with _blaming(path):
        target = Path(path).resolve()
        temporary = target.with_name(f".samewise-{uuid.uuid4().hex}.tmp")
        temporary.touch(exist_ok=False)
        try:
            if target.exists():
                shutil.copymode(target, temporary)
            yield temporary
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)


@contextmanager
def _blaming(path: FilePath) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"Cannot write {os.fspath(path)!r}: {error}") from error
    except OSError as error:
        raise InputError(
            f"Cannot write {os.fspath(path)!r}: {error.strerror or error}. "
            "Check the folder and its free space, and close any program that has the file open."
        ) from error
