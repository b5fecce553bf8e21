"""How settings are declared, and those that every process needs. Features declare their own.

Each setting is a flag, `--max-stake`, and an environment variable, `ZOLE_MAX_STAKE`.
"""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from zole_service.hooks import Hook

_T = TypeVar("_T")


def setting(
    default: _T,
    purpose: str,
    *,
    least: int | None = None,
    most: int | None = None,
    stored: bool = False,
) -> _T:
    """A field of type str, int, float, bool (written on or off) or Path, or one that may be None.

    A number may also allow the words of a `Literal`. A `stored` setting changes a value that the
    store keeps. No value is put into a repr, since URLs and tokens hold secrets.
    """
    metadata = {"help": purpose, "range": (least, most), "stored": stored}
    return field(default=default, repr=False, metadata=metadata)


def several(purpose: str) -> str | None:
    """A setting that may hold a list, with commas between. Its flag may also be repeated."""
    metadata = {"help": purpose, "range": (None, None), "several": True}
    return field(default=None, repr=False, metadata=metadata)


# A line for `zole serve` to print when it is ready.
ANNOUNCE: Hook[[], str] = Hook()


class Section:
    """The base of a dataclass of settings. A part that names one is given the whole settings."""


_USER_DATA = Path(os.environ.get("XDG_DATA_HOME") or Path("~/.local/share").expanduser())


@dataclass(frozen=True, kw_only=True)
class StoreSettings(Section):
    data_dir: Path = setting(
        _USER_DATA / "zole", "The folder of the keys, the operator token and the private Redis."
    )
    redis_url: str | None = setting(
        None, "The Redis that holds the tables. Without it, the private one in the data folder."
    )
    queue_url: str | None = setting(
        None, "A Redis for the job queue, which may be lost at any time. Without it, the store's."
    )
    archive_dir: Path | None = setting(
        None, "The folder of archived tables. Without it, `archive` in the data folder."
    )
    replicas: int | None = setting(
        None,
        "How many replicas must have a move before it is acknowledged or shown. Without it, all.",
        least=0,
    )


@dataclass(frozen=True, kw_only=True)
class ProcessSettings(Section):
    host: str = setting("127.0.0.1", "The address that the API listens on.")
    port: int = setting(8000, "The port that the API listens on.", least=0, most=65_535)
    api_processes: int | None = setting(
        None,
        "How many processes answer HTTP requests. Without it, 2, or 1 on up to two cores.",
        least=1,
    )
    accept_data_loss: bool = setting(
        False, "Run on a Redis that neither syncs each write to disk nor has a replica confirm it."
    )
    outage_seconds: int = setting(
        3, "How long nobody must be able to move for turns to get that time back.", least=1
    )
