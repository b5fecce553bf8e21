"""Taking a backup, while play goes on."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import IO

from redis import ResponseError

from zole.instants import format_instant
from zole.terms import Actor
from zole_service.eventstore.archive_files import Stub
from zole_service.eventstore.cuts import (
    ARCHIVED,
    NOT_BEGUN,
    Ends,
    ListStreams,
    cut_if_still,
    take_cut,
)
from zole_service.eventstore.errors import TamperedError
from zole_service.features.backup.archive_copy import (
    Chunk,
    NeededFile,
    files_needed_by,
    read_chunks,
)
from zole_service.features.backup.contents import Contents
from zole_service.features.backup.env import BackupEnv
from zole_service.features.backup.file import Header, Secrets, write_backup
from zole_service.lifecycle import Stage
from zole_service.problems import StartupError
from zole_service.redis.copying import Piece, read_keys
from zole_service.redis.scanning import ServerWatch
from zole_service.redis.scripts import despite_maxmemory
from zole_service.store_format import FORMAT, finished_migrations, stored_format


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
    store_format, migrations = stored_format(env.redis), finished_migrations(env.redis)

    def everything() -> Iterator[Piece | Chunk]:
        needed: dict[str, NeededFile] = {}
        for piece in _read_in_order(env, contents):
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
    header = Header(store_format, contents.made_at, migrations)
    contents.sha256 = write_backup(target, header, counted, secrets)
    contents.operator_token = _secrets(env).operator_token is not None
    return contents


def _read_in_order(env: BackupEnv, contents: Contents) -> Iterator[Piece]:
    """Each stage is read to its end before the keys of the next are even listed."""
    for stage in Stage:
        if stage is Stage.HISTORIES:
            yield from _read_histories(env, contents)
        else:
            yield from read_keys(env.redis, contents.sorter.keys_of(stage, env.redis))


def _read_histories(env: BackupEnv, contents: Contents) -> Iterator[Piece]:
    list_keys = partial(contents.sorter.keys_of, Stage.HISTORIES, env.redis)
    if (ends := _cut(env, list_keys)) is None:
        contents.is_one_cut = False
        yield from read_keys(env.redis, list_keys())
        return
    for piece in read_keys(env.redis, (key for key in ends if ends[key] != NOT_BEGUN), ends):
        if piece.kind == "string" and (history := contents.sorter.history(piece.key)):
            with suppress(TamperedError):  # The restore's rebuild names it.
                stub = Stub.unpack(*history, piece.rows[0][0], env.keyring)
                if ends[piece.key] not in (ARCHIVED, b"%d-0" % stub.head.seq):
                    raise StartupError(
                        f"{stub.id} both ended and was archived during the backup. Run this again."
                    )
        yield piece


def _cut(env: BackupEnv, list_keys: ListStreams) -> Ends | None:
    """None only if an earlier release, whose writes know no cuts, is busy on the store."""
    if stored_format(env.redis) < FORMAT:
        return cut_if_still(env.redis, list_keys)
    try:
        return take_cut(env.redis, list_keys)
    except ResponseError as error:
        if not _takes_no_writes(error):
            raise
        ends = cut_if_still(env.redis, list_keys)
        return take_cut(env.redis, list_keys) if ends is None else ends  # It has recovered.


def _takes_no_writes(error: ResponseError) -> bool:
    """Whether Redis can still be read, but its disk fails or its replicas are gone."""
    return any(code in str(error) for code in ("MISCONF", "NOREPLICAS"))


def _log(env: BackupEnv, by: Actor, contents: Contents) -> None:
    """It holds every live hand, so it is logged like any other look at them, if it can be."""
    contents.made_at = format_instant(env.now())
    if not env.log.is_migrated:
        contents.why_unlogged = "The store is not migrated"
        return
    try:
        with despite_maxmemory():
            contents.made_at = format_instant(env.log.record(by, "backup").at)
    except ResponseError as error:
        if not _takes_no_writes(error):
            raise
        contents.why_unlogged = "Redis takes no writes"


def _secrets(env: BackupEnv) -> Secrets:
    token_file = env.settings.operator_token_file
    token = token_file.read_text(encoding="utf-8-sig") if token_file.exists() else None
    return Secrets(env.keyring.path.read_text(encoding="utf-8-sig"), token)
