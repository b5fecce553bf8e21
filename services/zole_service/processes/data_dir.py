"""The data directory, which one server at a time may use."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from zole_service.problems import StartupError


@contextmanager
def hold(data_dir: Path) -> Iterator[None]:
    """Make the directory if need be, and lock it. The kernel unlocks it if the process dies."""
    try:
        data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = os.open(data_dir / "serve.lock", os.O_RDWR | os.O_CREAT, 0o600)
    except OSError as error:
        cause = "it is not a directory" if isinstance(error, FileExistsError) else error.strerror
        raise _unusable(data_dir, cause) from error
    try:
        _take(lock, data_dir)
        yield
    finally:
        os.close(lock)


def _take(lock: int, data_dir: Path) -> None:
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        holder = os.read(lock, 20).strip()
        process = f" (process {holder.decode()})" if holder.isdigit() else ""
        raise StartupError(
            f"Another `zole serve`{process} is already using {data_dir}. "
            "Stop it, or choose another directory with --data-dir."
        ) from None
    except OSError as error:
        raise _unusable(data_dir, f"it cannot be locked ({error.strerror})") from error
    with suppress(OSError):  # The id only improves a message: a full disk is no reason to stop.
        os.ftruncate(lock, 0)
        os.write(lock, b"%d\n" % os.getpid())


def _unusable(data_dir: Path, cause: str | None) -> StartupError:
    return StartupError(
        f"Cannot use {data_dir} as the data directory: {cause}. Choose another with --data-dir."
    )
