"""Finds a Redis or Valkey server to run, and installs one where that needs no privileges."""

import fcntl
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from zole_service.problems import StartupError
from zole_service.processes.install_command import install_command

_OLDEST = (7, 0)
_SERVERS = ("valkey-server", "redis-server")
_CONDAS = ("micromamba", "mamba", "conda")


def find_redis() -> Path:
    """A server from PATH, or else conda-forge's Valkey in the user's cache."""
    passed_over = []
    for server in _servers_on_path():
        if (fault := _fault(server)) is None:
            return server
        passed_over.append(f"{server} {fault}.")
    prefix = _cache() / "valkey"
    if _is_installed(prefix):
        return _server_in(prefix)
    if conda := _find_conda():
        return _install(conda, prefix)
    cause = " ".join(passed_over) or "Neither valkey-server nor redis-server is on PATH."
    raise StartupError(f"Zole needs Redis 7.0 or later, or Valkey. {cause} {_cure()}")


def _cure() -> str:
    command = install_command()
    install = f"Install it with `{command}`" if command else "Install either, or micromamba"
    return f"{install}, or name a running server with --redis-url."


def _servers_on_path() -> list[Path]:
    # Every directory, so that an old server early on PATH doesn't hide a newer one.
    found = (shutil.which(name, path=folder) for name in _SERVERS for folder in os.get_exec_path())
    return list(dict.fromkeys(Path(server).absolute() for server in found if server))


def _fault(server: Path) -> str | None:
    try:
        answer = subprocess.run(
            [server, "--version"], stdin=subprocess.DEVNULL, capture_output=True, timeout=30
        )
    except (OSError, subprocess.TimeoutExpired):
        return "does not run"
    version = re.search(rb"\bv=(\d+)\.(\d+)", answer.stdout)
    if version is None:
        return "does not tell its version"
    major, minor = int(version[1]), int(version[2])
    return None if (major, minor) >= _OLDEST else f"is version {major}.{minor}"


def _cache() -> Path:
    configured = Path(os.environ.get("XDG_CACHE_HOME", ""))
    return (configured if configured.is_absolute() else Path("~/.cache").expanduser()) / "zole"


def _server_in(prefix: Path) -> Path:
    return prefix / "bin" / "valkey-server"


def _is_installed(prefix: Path) -> bool:
    return (prefix / ".complete").exists() and _fault(_server_in(prefix)) is None


def _find_conda() -> str | None:
    # Set up as shell functions, these tools are not on PATH but say where they are.
    candidates = (*_CONDAS, os.environ.get("MAMBA_EXE"), os.environ.get("CONDA_EXE"))
    return next(filter(None, (shutil.which(name) for name in candidates if name)), None)


def _install(conda: str, prefix: Path) -> Path:
    try:
        prefix.parent.mkdir(parents=True, exist_ok=True)
        with (prefix.parent / "valkey.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)  # Two servers may be starting for the first time.
            if not _is_installed(prefix):
                _create(conda, prefix)
    except OSError as error:
        raise StartupError(f"Cannot install Valkey into {prefix}: {error}. {_cure()}") from error
    return _server_in(prefix)


def _create(conda: str, prefix: Path) -> None:
    print(f"Installing Valkey from conda-forge into {prefix}, once.", file=sys.stderr, flush=True)
    shutil.rmtree(prefix, ignore_errors=True)  # What an interrupted install left.
    channel = ("--override-channels", "--channel", "conda-forge")
    result = subprocess.run(
        [conda, "create", "--yes", "--quiet", "--prefix", str(prefix), *channel, "valkey-server"],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    if result.returncode != 0 or _fault(_server_in(prefix)):
        last_lines = result.stdout.decode(errors="replace").strip().splitlines()[-5:]
        heading = f"{conda} could not install a working valkey-server:"
        raise StartupError("\n  ".join([heading, *last_lines]) + f"\n{_cure()}")
    (prefix / ".complete").touch()
