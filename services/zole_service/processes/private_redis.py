"""The durable Redis that `zole serve` runs for itself in the data directory."""

import os
import secrets
import shutil
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path
from urllib.parse import quote

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from zole_service.processes.child import Child
from zole_service.processes.redis_binary import find_redis
from zole_service.processes.redis_socket import socket_path

_LAUNCHER = (sys.executable, "-P", "-m", "zole_service.processes.redis_launcher")
_FULL_BYTES = 1024 * 1024

_SETTINGS = {
    "port": "0",
    "unixsocketperm": "700",
    "appendonly": "yes",
    "appendfsync": "always",
    "aof-load-truncated": "yes",
    # Redis and Valkey can't read each other's newer snapshots, but both read plain commands.
    "aof-use-rdb-preamble": "no",
    "maxmemory-policy": "noeviction",
    "save": "",
    # A table's idempotency keys then take a third of the memory.
    "hash-max-listpack-entries": "1024",
    "hz": "4",  # Its housekeeping is much of what an idle service spends.
}


def private_redis_url(data_dir: Path) -> str:
    """The address of the Redis that belongs to `data_dir`, running or not."""
    return f"unix://{quote(str(socket_path(data_dir)))}"


def private_redis(data_dir: Path) -> Child:
    """The child that runs it. Call this while holding the directory: it replaces any orphan."""
    directory = data_dir.resolve()
    socket = socket_path(directory)
    log_file = directory / "redis.log"
    # An orphan answers on the same socket, so the probe needs a mark to know this server by.
    mark = f"zole-{secrets.token_hex(8)}"
    settings = _SETTINGS | {
        "dir": str(directory),
        "unixsocket": str(socket),
        "logfile": str(log_file),
        "syslog-ident": mark,
    }
    flags = [word for name, value in settings.items() for word in (f"--{name}", value)]
    log_start = log_file.stat().st_size if log_file.exists() else 0
    return Child(
        name="redis",
        argv=(*_LAUNCHER, str(directory), str(find_redis()), *flags),
        # Redis refuses to start under a locale that is not installed, as ssh often leaves it.
        env={"LC_ALL": "C"},
        ready=partial(_has_loaded, socket, mark),
        grace_seconds=30,
        stop_last=True,
        diagnose=partial(_diagnose, log_file, log_start),
    )


def _has_loaded(socket: Path, mark: str) -> bool:
    try:
        with redis.Redis(
            unix_socket_path=str(socket),
            socket_timeout=1,
            retry=Retry(NoBackoff(), 0),
            decode_responses=True,
        ) as client:
            client.ping()  # Refused with LOADING until the append-only file has been read.
            return mark in client.config_get("syslog-ident").values()
    except redis.RedisError:
        return False


def _diagnose(log_file: Path, start: int) -> str:
    """Redis exits when it cannot write a move, and on a full disk it cannot log why."""
    folder, words = log_file.parent, _last_words(log_file, start)
    with suppress(OSError):
        if shutil.disk_usage(folder).free < _FULL_BYTES:
            return f"The disk that holds {folder} is full: no space left. Free some. {words}"
    if "Unknown command" in words:
        return (
            "A later Redis wrote this folder. Run `zole serve` on that Redis once more, send it "
            f"BGREWRITEAOF, and come back; or use `zole backup` there. {words}"
        )
    return words


def _last_words(log_file: Path, start: int) -> str:
    try:
        with log_file.open("rb") as log:
            log.seek(max(start, log.seek(0, os.SEEK_END) - 4096))
            lines = log.read().decode(errors="replace").splitlines()[-3:]
    except OSError:
        lines = []
    if not lines:
        return "Its own output above says why."
    return "\n  ".join([f"Its log, {log_file}, ends:", *lines])
