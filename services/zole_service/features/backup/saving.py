"""Taking a backup, while play goes on."""

from collections.abc import Callable
from functools import partial
from typing import IO

from zole.instants import format_instant
from zole.terms import Actor
from zole_service.features.backup.contents import Contents
from zole_service.features.backup.env import BackupEnv
from zole_service.features.backup.file import Secrets, write_backup
from zole_service.redis.copying import read_keys


def back_up(
    env: BackupEnv, by: Actor, target: IO[bytes], progress: Callable[[], object] = lambda: None
) -> Contents:
    """It holds every live hand, so it is logged like any other look at them."""
    contents = Contents(env.features)
    contents.made_at = format_instant(env.log.record(by, "backup").at)
    pieces = contents.counting(
        read_keys(env.redis, contents.sorter.keys_in_order(env.redis)), progress
    )
    contents.sha256 = write_backup(target, contents.made_at, pieces, partial(_secrets, env))
    contents.operator_token = _secrets(env).operator_token is not None
    return contents


def _secrets(env: BackupEnv) -> Secrets:
    token_file = env.settings.operator_token_file
    token = token_file.read_text(encoding="utf-8-sig") if token_file.exists() else None
    return Secrets(env.keyring.path.read_text(encoding="utf-8-sig"), token)
