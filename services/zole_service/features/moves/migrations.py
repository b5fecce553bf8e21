"""Formats 1 and 2 kept hidden cards and seeds where any reader of Redis could see them."""

from contextlib import suppress
from functools import partial

from zole.codec import Json
from zole_service.eventstore.encrypting import encrypt_history, encrypt_outboxes, ids_with_secrets
from zole_service.eventstore.errors import UNREADABLE
from zole_service.eventstore.repository import repositories
from zole_service.feature_list import Features
from zole_service.features.moves.meant_turn import meant_turn
from zole_service.features.moves.refusal_store import Refusals
from zole_service.features.tables.ids import TableId
from zole_service.features.tables.repository import Tables
from zole_service.parts import Parts
from zole_service.redis.disk_files import rewrite_files
from zole_service.redis.protocol import Client
from zole_service.store_format import MIGRATION


@MIGRATION
def encrypt_secrets(parts: Parts) -> None:
    client, has_secrets = parts.get(Client), False
    stores = [parts.get(kind) for kind in repositories(parts.get(Features))]
    for repository in stores:
        for id in ids_with_secrets(repository):
            encrypt_history(client, repository.streams, id)
            has_secrets = True
    encrypt_outboxes(client, {repository.kind: repository.streams for repository in stores})
    parts.get(Refusals).migrate(partial(_with_both_turns, parts.get(Tables)))
    if has_secrets:
        rewrite_files(client)


def _with_both_turns(tables: Tables, table: TableId, refusal: Json) -> Json:
    """Format 1 kept only the running turn, and called it `turn`."""
    if "running_turn" not in refusal:
        refusal = refusal | {"running_turn": refusal["turn"], "turn": None}
        with suppress(*UNREADABLE):
            refusal["turn"] = meant_turn(tables, table, refusal)
    return refusal
