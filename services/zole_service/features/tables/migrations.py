"""Bringing the rows, lists, secrets, refusals and due times of earlier formats up to date."""

from contextlib import suppress
from functools import partial

from zole.codec import Json
from zole_service.eventstore.derived import rederive
from zole_service.eventstore.earlier_followers import EarlierFollowers
from zole_service.eventstore.encrypting import encrypt_history, encrypt_outboxes, ids_with_secrets
from zole_service.eventstore.errors import UNREADABLE
from zole_service.eventstore.repository import repositories
from zole_service.eventstore.schedule import Schedule
from zole_service.feature_list import Features
from zole_service.features.tables.ids import TableId
from zole_service.features.tables.listings import every
from zole_service.features.tables.refusal_store import Refusals
from zole_service.features.tables.refusals import meant_turn
from zole_service.features.tables.repository import Tables
from zole_service.parts import Parts
from zole_service.redis import layout
from zole_service.redis.disk_files import rewrite_files
from zole_service.redis.protocol import Client
from zole_service.settings import StoreSettings
from zole_service.store_format import MIGRATION


@MIGRATION
def add_rows(tables: Tables) -> None:
    for loaded in tables.load_readable(tables.ids()):
        tables.rows.add_if_missing(loaded.id, loaded.table, loaded.head.seq)


@MIGRATION
def rename_quick_match_lists(tables: Tables) -> None:
    """Formats 1 and 2 left some of the rules out of the name of a quick match's list."""
    waiting = [id for _, id in tables.index.walk(every("waiting"))]
    for loaded in tables.load_readable(waiting):
        if loaded.table.created.origin == "quick_match":
            listed = tables.index.members_by_id(layout.shard_of(loaded.id), loaded.id)
            rederive(tables, loaded.id, listed[loaded.id])


@MIGRATION
def drop_outbox_positions(earlier: EarlierFollowers) -> None:
    earlier.drop_positions()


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
        rewrite_files(client, parts.get(StoreSettings))


def _with_both_turns(tables: Tables, table: TableId, refusal: Json) -> Json:
    """Format 1 kept only the running turn, and called it `turn`."""
    if "running_turn" not in refusal:
        refusal = refusal | {"running_turn": refusal["turn"], "turn": None}
        with suppress(*UNREADABLE):
            refusal["turn"] = meant_turn(tables, table, refusal)
    return refusal


@MIGRATION
def schedule_unattended_bots(tables: Tables) -> None:
    """Format 1 has the `search` task also at tables where no person is waiting."""
    for table_id in set(Schedule(tables.client).ids_with("search")):
        with suppress(*UNREADABLE):
            rederive(tables, table_id, ())


@MIGRATION
def schedule_short_clocks(tables: Tables) -> None:
    """Earlier formats set no time for a staked table that is paused, or that someone has left."""
    ids = [id for name in (every("playing"), every("paused")) for _, id in tables.index.walk(name)]
    for loaded in tables.load_readable(ids):
        if loaded.table.is_for_chips:
            rederive(tables, loaded.id, ())
