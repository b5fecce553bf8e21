"""Writing a file that only its owner can read, and that appears whole and synced or not at all."""

import errno
import fcntl
import glob
import os
import signal
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

_LOCK_WAIT_SECONDS = 2.0


@contextmanager
def written_whole(path: Path, *, overwrite: bool = True) -> Iterator[BinaryIO]:
    """Without `overwrite`, a file that got there first stays, and FileExistsError is raised."""
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.", suffix=".part")
    draft = Path(name)
    with _removed_at_the_end(draft), os.fdopen(descriptor, "wb") as file:
        with suppress(OSError):  # Only `remove_abandoned_drafts` needs the lock.
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield file
        file.flush()
        os.fsync(descriptor)
        if overwrite:
            draft.replace(path)
        else:
            _put_if_absent(draft, path)
    _sync_folder(path.parent)


def remove_abandoned_drafts(path: Path) -> None:
    """Those of `path` that a `kill -9` or a power cut left. One that is being written is locked."""
    for draft in path.parent.glob(f".{glob.escape(path.name)}.????????.part"):
        with suppress(OSError), draft.open("rb") as file:
            if draft.stat().st_size:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                draft.unlink()


@contextmanager
def folder_locked(path: Path) -> Iterator[None]:
    """Keep other writers out for a moment. BlockingIOError if one of them does not let go.

    It never waits inside `flock`, which would stop every request of an API process.
    """
    folder, give_up = os.open(path, os.O_RDONLY), time.monotonic() + _LOCK_WAIT_SECONDS
    try:
        while True:
            try:
                fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                if time.monotonic() > give_up:
                    raise
                time.sleep(0.005)
        yield
    finally:
        fcntl.flock(folder, fcntl.LOCK_UN)  # gevent puts off closing a folder.
        os.close(folder)


def make_folder(path: Path) -> None:
    """With its parents, and durably: a synced file is lost with a folder that is not."""
    if not path.is_dir():
        make_folder(path.parent)
        path.mkdir(mode=0o700, exist_ok=True)
        _sync_folder(path.parent)


@contextmanager
def _removed_at_the_end(draft: Path) -> Iterator[None]:
    """Also if a signal ends the process, which by default runs no `finally`."""

    def remove_and_die(number: int, _: object) -> None:
        draft.unlink(missing_ok=True)
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    with ExitStack() as undo:
        if threading.current_thread() is threading.main_thread():
            for number in (signal.SIGTERM, signal.SIGHUP):
                if signal.getsignal(number) == signal.SIG_DFL:
                    undo.callback(signal.signal, number, signal.signal(number, remove_and_die))
        undo.callback(draft.unlink, missing_ok=True)
        yield


def _put_if_absent(draft: Path, path: Path) -> None:
    try:
        os.link(draft, path)
    except OSError as error:
        if error.errno not in (errno.EPERM, errno.ENOTSUP, errno.ENOSYS):
            raise
        path.touch(mode=0o600, exist_ok=False)  # exFAT and many network shares have no links.
        draft.replace(path)


def _sync_folder(path: Path) -> None:
    folder = os.open(path, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)
