"""Restoring a checked backup into an empty store.

Until the last step the store's stamp is one that no process will start on, and it tells a second
restore that what it finds is its own to throw away.
"""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from itertools import groupby, islice

from zole.commands import RenewSecrets
from zole.terms import Actor
from zole_service import secret_files
from zole_service.app import Service
from zole_service.eventstore.entries import TamperedError
from zole_service.eventstore.format import FORMAT, UNFINISHED
from zole_service.eventstore.keyring import KEYS_FILE
from zole_service.eventstore.repository import Loaded, Order
from zole_service.features.backup.contents import Contents
from zole_service.features.backup.file import BackupReader, Secrets
from zole_service.features.backup.stages import ALL_KEYS, Stage, stage_of
from zole_service.features.interventions.log_check import rebuild_from_log
from zole_service.features.operators.first_token import operator_token_file
from zole_service.features.operators.log import DamagedLogError
from zole_service.features.operators.recording import command_line_operator, record
from zole_service.features.results.rebuilding import rebuild
from zole_service.problems import ProblemError
from zole_service.processes.failure import StartupError
from zole_service.redis import layout
from zole_service.redis.checks import require_supported
from zole_service.redis.connection import Client, connect_store
from zole_service.redis.copying import write_pieces
from zole_service.settings import Settings


@dataclass
class Restored:
    """`damaged` has a finding for each table, or the operator log, that could not be read."""

    renewed_tables: int = 0
    damaged: dict[str, str] = field(default_factory=dict)


def restore(
    settings: Settings, reader: BackupReader, progress: Callable[[], None] = lambda: None
) -> Restored:
    with closing(connect_store(settings)) as client:
        require_supported(client, "--redis-url")
        _take_empty_store(client)
    _put_secrets(settings, reader.manifest.secrets)
    with closing(Service(settings, for_command=True)) as service:
        restored, operator = Restored(), command_line_operator(service)
        pieces = Contents().counting(reader.pieces(), progress)
        # Seeds are renewed before any token is back, in case a process was left running.
        # Every backup has such a second half: at the least, its own entry in the operator log.
        for is_people, half in groupby(pieces, lambda piece: stage_of(piece.key) is Stage.PEOPLE):
            if is_people:
                _renew_secrets(service, operator, restored, progress)
            write_pieces(service.redis, half)
        made_at, digest, _ = reader.manifest
        try:
            rebuild_from_log(service)
        except DamagedLogError as error:
            restored.damaged["operator log"] = error.detail
        record(service, operator, "restore", made_at=made_at, sha256=digest)
        restored.damaged |= rebuild(service, lambda *_: progress()).damaged
        stamp = {"format": FORMAT, "keys": service.keyring.fingerprint}
        service.redis.hset(layout.STORE, mapping=stamp)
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


def _put_secrets(settings: Settings, secrets: Secrets) -> None:
    secret_files.read_or_create(settings.data_dir / KEYS_FILE, lambda: secrets.keys)
    if token := secrets.operator_token:
        secret_files.read_or_create(operator_token_file(settings), lambda: token)


def _renew_secrets(
    service: Service, operator: Actor, restored: Restored, progress: Callable[[], None]
) -> None:
    def order(loaded: Loaded) -> Order | None:
        return None if loaded.table.status == "closed" else Order(RenewSecrets(), operator)

    for table_id in service.streams.table_ids():
        try:
            if order(service.tables.load(table_id)):
                service.tables.change(table_id, order)
                restored.renewed_tables += 1
        except (TamperedError, ProblemError) as error:
            restored.damaged[table_id] = str(error)
        progress()
