"""Where compiled code is kept: outside the install, which may be read-only."""

import fcntl
import hashlib
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path


@cache
def directory() -> Path | None:
    """The first usable cache directory; with none, every process compiles for itself."""
    for root in _roots():
        with suppress(OSError):
            path = root / f"zole-{os.getuid()}"
            path.mkdir(mode=0o700, parents=True, exist_ok=True)
            # What is found here gets executed, so nobody else may have put it there.
            status = path.lstat()
            if status.st_uid == os.getuid() and not status.st_mode & 0o022:
                path /= _fingerprint()
                path.mkdir(exist_ok=True)
                tempfile.TemporaryFile(dir=path).close()
                return path
    return None


@contextmanager
def one_compiler_at_a_time() -> Iterator[None]:
    """Of several processes that start together, one compiles and the rest load its work."""
    path = directory()
    if path is None:
        yield
        return
    path.mkdir(parents=True, exist_ok=True)
    with (path / "lock").open("w") as lock:
        with suppress(OSError):  # Some network file systems have no locks.
            fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def clear() -> None:
    """Forget what was compiled, so that a damaged file is written afresh."""
    if path := directory():
        for compiled in path.rglob("*.nb[ic]"):
            compiled.unlink(missing_ok=True)


def _roots() -> Iterator[Path]:
    for variable in ("NUMBA_CACHE_DIR", "XDG_CACHE_HOME"):
        if os.environ.get(variable):
            yield Path(os.environ[variable])
    with suppress(RuntimeError):
        yield Path.home() / ".cache"
    with suppress(OSError):
        yield Path(tempfile.gettempdir())


def _fingerprint() -> str:
    # numba notices a change to a function's own file, but not to the files that it calls into.
    here = Path(__file__).parent
    sources = [*sorted(here.glob("*.py")), here.parent / "pack.py"]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:16]
