"""Where the service keeps things."""

import os
from dataclasses import dataclass
from pathlib import Path

from zole_service.settings.declaring import setting

_USER_DATA = Path(os.environ.get("XDG_DATA_HOME") or Path("~/.local/share").expanduser())


@dataclass(frozen=True, kw_only=True)
class StoreSettings:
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
