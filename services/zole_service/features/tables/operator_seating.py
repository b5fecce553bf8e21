"""An operator's hand in a table before play: preset deals and bots. Each is logged first."""

from collections.abc import Callable

from zole.commands import Action, CreateTable
from zole.instants import Instant
from zole.state import Table
from zole.terms import Actor
from zole_service.eventstore.idempotency import IdempotencyKey
from zole_service.features.tables.aggregate import TABLES, CommandRequest
from zole_service.features.tables.env import TablesEnv
from zole_service.features.tables.ids import TableId
from zole_service.features.tables.repository import Loaded, Tables
from zole_service.features.tables.seating import Seating
from zole_service.redis import layout


def create_preset_table(
    seating: Seating, table: Callable[[Instant], CreateTable], key: IdempotencyKey | None
) -> Loaded:
    """The entry says how many deals were set, and holds none of their cards."""
    seating.caller.require_scope("hands")  # Whoever sets the cards knows them.
    table_id = seating.env.tables.new_id(key)  # The entry needs it beforehand.
    tables, actor = seating.env.tables, seating.caller.actor
    if not (key and tables.streams.remembered(layout.shard_of(table_id), key)):
        now = tables.now()
        action = table(now)
        seating.check(action.rules)
        try_out(None, action, actor, now)
        deals = len(action.preset_deals)
        seating.env.log.record(actor, "create_preset_table", table=table_id, deals=deals)
    return seating.create(table, key, TableId(table_id))


def seat_bot(
    env: TablesEnv,
    by: Actor,
    table_id: TableId,
    request: Callable[[Loaded], CommandRequest],
    level: str,
    key: IdempotencyKey | None,
) -> Loaded:
    """Add a bot to a table. It is logged only if an operator does it."""
    if by.kind == "operator" and would_change(env.tables, table_id, request, key):
        env.log.record(by, "add_bot", table=table_id, level=level)
    return env.tables.change(table_id, request, key)


def would_change(
    tables: Tables,
    table_id: TableId,
    request: Callable[[Loaded], CommandRequest],
    key: IdempotencyKey | None,
) -> bool:
    """A dry run of `tables.change`. It raises any refusal, and is False for an accepted retry."""
    loaded = tables.load(table_id)  # First, so that a copy that is accepted meanwhile is a retry.
    if tables.has_accepted(table_id, key):
        return False
    given = request(loaded)
    try_out(loaded.table, given.action, given.by, loaded.now)
    return True


def try_out(table: Table | None, action: Action, actor: Actor, now: Instant) -> None:
    """Raise what the engine would, so that a request that changes nothing leaves no entry."""
    TABLES.decide(table, CommandRequest(action, actor), now)
