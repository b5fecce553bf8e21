"""Runs commands with nothing of the checkout, or of the user's own server, in reach."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import psutil

CHECKOUT = Path(__file__).resolve().parents[2]


def run(argv: Sequence[str | Path], cwd: Path) -> None:
    if status := subprocess.run(argv, cwd=cwd, env=_environment()).returncode:
        sys.exit(f"{_spell(argv)} failed with status {status}.")


@contextmanager
def running(
    argv: Sequence[str | Path],
    cwd: Path,
    terminate: Callable[[psutil.Process], None] = psutil.Process.terminate,
) -> Iterator[None]:
    """Keep a server up for the block. It must last that long, and then obey SIGTERM."""
    process = subprocess.Popen(argv, cwd=cwd, env=_environment(), stdin=subprocess.DEVNULL)
    try:
        yield
        if process.poll() is not None:
            sys.exit(f"{_spell(argv)} ended by itself with status {process.returncode}.")
    finally:
        try:
            if process.poll() is None:
                terminate(psutil.Process(process.pid))
            process.wait(60)
        finally:
            process.kill()
    if process.returncode != 0:
        sys.exit(f"{_spell(argv)} answered SIGTERM with status {process.returncode}.")


def wait_until(condition: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + 120
    while not condition():
        if time.monotonic() > deadline:
            sys.exit(f"Gave up waiting for {what}.")
        time.sleep(0.1)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def _environment() -> dict[str, str]:
    return {
        name: value
        for name, value in os.environ.items()
        if name != "PYTHONPATH" and not name.startswith("ZOLE_")
    }


def _spell(argv: Sequence[str | Path]) -> str:
    return f"`{' '.join(map(str, argv))}`"
