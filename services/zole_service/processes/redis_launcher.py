"""Becomes the Redis server once no other is using the directory.

Run as `python -m zole_service.processes.redis_launcher DIRECTORY SERVER [FLAG...]`. The server
inherits the lock, so that it lasts exactly as long as anything can write the append-only file.
"""

import fcntl
import os
import socket
import sys
import time
from contextlib import suppress
from pathlib import Path

from zole_service.problems import StartupError
from zole_service.processes.redis_socket import socket_path
from zole_service.processes.torn_tail import drop_unwritten_tail

_ORPHAN_SECONDS = 30


def launch(directory: Path, argv: list[str]) -> None:
    os.umask(0o077)  # The append-only file holds every hidden card.
    lock = os.open(directory / "redis.lock", os.O_RDWR | os.O_CREAT, 0o600)
    _take_over(lock, directory)
    drop_unwritten_tail(directory / "appendonlydir")
    os.set_inheritable(lock, True)
    os.execv(argv[0], argv)


def _take_over(lock: int, directory: Path) -> None:
    deadline = time.monotonic() + _ORPHAN_SECONDS
    while time.monotonic() < deadline:
        with suppress(BlockingIOError):
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return
        _ask_to_stop(socket_path(directory))
        time.sleep(0.05)
    raise StartupError(
        f"An earlier Redis is still using {directory} and does not answer. "
        f"End the process that has {directory / 'redis.lock'} open (lsof names it)."
    )


def _ask_to_stop(path: Path) -> None:
    # Through its socket, not by a remembered process id, which may be another program's by now.
    with suppress(OSError), socket.socket(socket.AF_UNIX) as orphan:
        orphan.settimeout(1)
        orphan.connect(str(path))
        orphan.sendall(b"SHUTDOWN NOSAVE\r\n")
        orphan.recv(1)


if __name__ == "__main__":
    try:
        launch(Path(sys.argv[1]), sys.argv[2:])
    except (StartupError, OSError) as error:
        sys.exit(f"Cannot start Redis: {error}")
