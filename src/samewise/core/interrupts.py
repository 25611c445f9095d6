"""Stop a command promptly on Ctrl-C, and leave no unfinished file behind."""

import os
import shutil
import signal
import socket
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import FrameType

_GRACE_SECONDS = 1
_SHOW_CURSOR = b"\x1b[?25h\n"  # A progress bar hides it.

_unfinished: set[Path] = set()


@contextmanager
def scratch(path: Path) -> Iterator[Path]:
    """Remove the file or folder at `path` when the block ends, however it does."""
    _unfinished.add(path)
    try:
        yield path
    finally:
        _remove(path)
        _unfinished.discard(path)


@contextmanager
def stopping_promptly() -> Iterator[None]:
    """End the process soon after SIGINT or SIGTERM, even from inside a long compiled call.

    Python acts on a signal only between calls, so a second thread waits for one too. It gives the
    main thread a second to unwind, or to end well, as a server does for which this is the way out.
    """
    listening, ringing = socket.socketpair()
    ringing.setblocking(False)
    unwound, ended_well = threading.Event(), threading.Event()
    watcher = threading.Thread(target=_watch, args=(listening, unwound, ended_well), daemon=True)
    usual_term = signal.signal(signal.SIGTERM, _terminate)
    usual_wakeup = signal.set_wakeup_fd(ringing.fileno())
    watcher.start()
    try:
        yield
    except SystemExit as end:
        if not end.code:
            ended_well.set()
        raise
    finally:
        unwound.set()
        signal.set_wakeup_fd(usual_wakeup)
        signal.signal(signal.SIGTERM, usual_term)
        ringing.close()
        watcher.join()
        listening.close()


def _terminate(number: int, frame: FrameType | None) -> None:
    sys.exit(128 + number)


def _watch(listening: socket.socket, unwound: threading.Event, ended_well: threading.Event) -> None:
    while rung := listening.recv(1):
        if signal.getsignal(rung[0]) not in (signal.default_int_handler, _terminate):
            continue  # A library has set a handler of its own.
        if not unwound.wait(_GRACE_SECONDS) and os.isatty(2):
            os.write(2, _SHOW_CURSOR)
        if ended_well.is_set():
            return
        for path in list(_unfinished):
            _remove(path)
        os._exit(128 + rung[0])  # Freeing a large table piece by piece would take seconds.


def _remove(path: Path) -> None:
    with suppress(OSError):
        shutil.rmtree(path) if path.is_dir() else path.unlink()
