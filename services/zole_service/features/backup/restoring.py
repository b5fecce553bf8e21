"""Restoring a checked backup into an empty store.

Until the last step the store's stamp is one that no process will start on, and it tells a second
restore that what it finds is its own to throw away.
"""

from collections.abc import Callable, Collection
from contextlib import AbstractContextManager, closing
from itertools import filterfalse, groupby, islice

from zole.terms import Actor
from zole_service import secret_files
from zole_service.eventstore.archive_files import ArchiveFiles
from zole_service.eventstore.keyring import KEYS_FILE
from zole_service.features.backup.archive_copy import write_file
from zole_service.features.backup.contents import Contents
from zole_service.features.backup.env import BackupEnv
from zole_service.features.backup.file import BackupReader, Secrets
from zole_service.features.backup.stages import ALL_KEYS
from zole_service.features.operators.settings import OperatorSettings
from zole_service.hooks import Hooks
from zole_service.lifecycle import RESTORE, RESTORED, OnProgress, Rebuilt, Stage
from zole_service.parts import Parts
from zole_service.problems import StartupError
from zole_service.rebuilding import rebuild
from zole_service.redis import layout
from zole_service.redis.checks import require_supported
from zole_service.redis.connection import connect_store
from zole_service.redis.copying import Piece, write_pieces
from zole_service.redis.protocol import Client
from zole_service.redis.scanning import ServerWatch
from zole_service.store_format import FORMAT, UNFINISHED, migrate, store_id


def restore(
    settings: OperatorSettings,
    reader: BackupReader,
    open_parts: Callable[[], AbstractContextManager[Parts]],
    progress: Callable[[], None] = lambda: None,
    *,
    archive_files: Collection[str] = (),
) -> Rebuilt:
    """`open_parts` is called once the store is claimed and the keys are in place.

    `archive_files` names those of the backup's files that go into the archive folder.
    """
    with closing(connect_store(settings)) as client:
        require_supported(client, "--redis-url")
        _take_empty_store(client)
    _put_secrets(settings, reader.manifest.secrets)
    if archive_files:
        for name, chunks in groupby(reader.chunks(), lambda chunk: chunk.name):
            if name in archive_files:
                write_file(ArchiveFiles(settings).folder, name, chunks)
    with open_parts() as parts:
        env, restored = parts.get(BackupEnv), Rebuilt()
        watch = ServerWatch(env.redis)
        operator, contents = env.log.command_line_operator(), Contents(env.features)
        header, digest, _ = reader.manifest

        def is_of_people(piece: Piece) -> bool:
            return contents.sorter.group(piece.key).stage is Stage.PEOPLE

        # The hooks run before any token is back, in case a process was left running.
        write_pieces(
            env.redis, contents.counting(filterfalse(is_of_people, reader.pieces()), progress)
        )
        _run_hooks(parts, operator, restored, lambda *_: progress())
        write_pieces(env.redis, contents.counting(filter(is_of_people, reader.pieces()), progress))
        migrate(parts, done=header.migrations)
        env.log.record(
            operator, "restore", made_at=header.made_at, sha256=digest, format=header.store
        )
        restored.damaged |= rebuild(parts, lambda *_: progress()).damaged
        for finish in parts.get(Hooks).of(RESTORED):
            finish(operator)
        watch.check()  # A failover may have dropped what was written before it.
        stamp = {"keys": env.keyring.fingerprint, "id": store_id(env.redis, settings)}
        migrated = dict.fromkeys(header.migrations, 1)
        env.redis.hset(layout.STORE, mapping={"format": FORMAT, **stamp, **migrated})
    return restored


def _take_empty_store(client: Client) -> None:
    keys = (key for key in client.scan_iter(ALL_KEYS, count=1000) if key != layout.STORE.encode())
    if client.hget(layout.STORE, "format") == UNFINISHED.encode():
        while batch := list(islice(keys, 500)):
            client.unlink(*batch)
    elif next(keys, None) or not client.hsetnx(layout.STORE, "format", UNFINISHED):
        raise StartupError(
            "This store has been used, and a restore goes only into an empty one. Give a new "
            "--data-dir, or the --redis-url of an empty Redis, and start nothing on it before."
        )
    client.hset(layout.STORE, "keys", "")


def _put_secrets(settings: OperatorSettings, secrets: Secrets) -> None:
    secret_files.read_or_create(settings.data_dir / KEYS_FILE, lambda: secrets.keys)
    if token := secrets.operator_token:
        secret_files.read_or_create(settings.operator_token_file, lambda: token)


def _run_hooks(parts: Parts, operator: Actor, restored: Rebuilt, progress: OnProgress) -> None:
    for restore_feature in parts.get(Hooks).of(RESTORE):
        restore_feature(operator, restored, progress)
