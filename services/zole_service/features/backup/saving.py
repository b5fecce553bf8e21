"""Taking a backup, while play goes on."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import IO

from redis import ResponseError

from zole.instants import format_instant
from zole.terms import Actor
from zole_service.features.backup.archive_copy import Chunk, read_chunks
from zole_service.features.backup.contents import Contents
from zole_service.features.backup.env import BackupEnv
from zole_service.features.backup.file import Secrets, write_backup
from zole_service.features.backup.needed_files import NeededFile, files_needed_by
from zole_service.problems import StartupError
from zole_service.redis.copying import Piece
from zole_service.redis.replicas import NotReplicatedError
from zole_service.redis.scanning import ServerWatch
from zole_service.redis.scripts import despite_maxmemory
from zole_service.store_format import stored_format

# How a Redis that can still be read says that its disk fails, or that its replicas are gone.
_TAKES_NO_WRITES = ("MISCONF", "NOREPLICAS")


def back_up(
    env: BackupEnv,
    by: Actor,
    target: IO[bytes],
    progress: Callable[[], object] = lambda: None,
    *,
    with_archive: bool = False,
) -> Contents:
    """Raises `ServerChangedError` before the file's last line, so that no restore takes it."""
    contents = Contents(env.features)
    _log(env, by, contents)
    watch = ServerWatch(env.redis)
    store_format = stored_format(env.redis)

    def everything() -> Iterator[Piece | Chunk]:
        needed: dict[str, NeededFile] = {}
        for piece in contents.sorter.read_in_order(env.redis):
            needed |= {f.name: f for f in files_needed_by(piece, contents.sorter, env.keyring)}
            yield piece
        watch.check()
        if stored_format(env.redis) != store_format:
            raise StartupError("The store was migrated while it was being read. Run this again.")
        contents.needed_files = len(needed)
        # Last: a file is written before its history leaves Redis, so none of those can be missed.
        if with_archive:
            yield from read_chunks(env.archive, needed)
            contents.lacking = [
                name
                for name, file in needed.items()
                if name not in contents.files or not file.is_intact_in(env.archive)
            ]

    counted = contents.counting(everything(), progress)
    secrets = partial(_secrets, env)
    contents.sha256 = write_backup(target, store_format, contents.made_at, counted, secrets)
    contents.operator_token = _secrets(env).operator_token is not None
    return contents


def _log(env: BackupEnv, by: Actor, contents: Contents) -> None:
    """It holds every live hand, so it is logged like any other look at them, if Redis can."""
    try:
        with despite_maxmemory():
            contents.made_at = format_instant(env.log.record(by, "backup").at)
    except NotReplicatedError:  # The primary has the entry, and the primary is what is copied.
        contents.made_at = format_instant(env.now())
    except ResponseError as error:
        if not any(code in str(error) for code in _TAKES_NO_WRITES):
            raise
        contents.made_at, contents.is_logged = format_instant(env.now()), False


def _secrets(env: BackupEnv) -> Secrets:
    token_file = env.settings.operator_token_file
    token = token_file.read_text(encoding="utf-8-sig") if token_file.exists() else None
    return Secrets(env.keyring.path.read_text(encoding="utf-8-sig"), token)
