"""Mends the one torn ending of an append-only file that Redis will not mend itself.

Redis drops a last command that is cut short. But a power cut can leave a file that grew before its
data was written, and so ends in zeros, which Redis takes for corruption. Every whole command ends
in CRLF, so trailing zeros were never synced, and never acknowledged.
"""

import os
from pathlib import Path

_BLOCK = 64 * 1024


def drop_unwritten_tail(aof_directory: Path) -> None:
    """Cut trailing zeros from the file that Redis was last appending to."""
    path = _last_increment(aof_directory)
    if path is None:
        return
    with path.open("r+b") as file:
        size = end = file.seek(0, os.SEEK_END)
        while end > 0:
            start = file.seek(max(end - _BLOCK, 0))
            end = start + len(file.read(end - start).rstrip(b"\0"))
            if end > start:
                break
        if end < size:
            file.truncate(end)


def _last_increment(aof_directory: Path) -> Path | None:
    numbered = {
        int(number): path
        for path in aof_directory.glob("appendonly.aof.*.incr.aof")
        if (number := path.name.split(".")[2]).isdecimal()
    }
    return numbered[max(numbered)] if numbered else None
