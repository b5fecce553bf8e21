"""Where a data directory's Redis listens."""

import hashlib
import os
import stat
from pathlib import Path

from zole_service.problems import StartupError

# sockaddr_un holds 104 bytes on macOS and 108 on Linux, with the closing NUL.
_LONGEST_PATH = 100

# Not $TMPDIR: a command must find the server whatever environment each was started in.
_SHORT_ROOT = Path("/tmp")


def socket_path(data_dir: Path) -> Path:
    """In the data directory if that fits, or else in a short directory of the user's own."""
    beside_data = data_dir.resolve() / "redis.sock"
    encoded = os.fsencode(beside_data)
    if len(encoded) <= _LONGEST_PATH and str(beside_data).isprintable():
        return beside_data
    return _short_directory() / f"{hashlib.sha256(encoded).hexdigest()[:32]}.sock"


def _short_directory() -> Path:
    directory = _SHORT_ROOT / f"zole-{os.geteuid()}"
    cure = "or choose a data directory with a shorter path with --data-dir."
    try:
        directory.mkdir(mode=0o700, exist_ok=True)
        found = directory.lstat()
    except OSError as error:
        raise StartupError(
            f"Cannot make {directory} for Redis's socket: {error.strerror}. Put that right, {cure}"
        ) from error
    # Whoever could write there could pose as the server.
    if not stat.S_ISDIR(found.st_mode) or found.st_uid != os.geteuid() or found.st_mode & 0o077:
        raise StartupError(
            f"{directory} is needed for Redis's socket but is not private to you. Remove it, {cure}"
        )
    return directory
