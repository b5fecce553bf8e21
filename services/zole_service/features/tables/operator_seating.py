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
from zole_service.features.tables.repository import Loaded
from zole_service.features.tables.seating import Seating


def create_preset_table(
    seating: Seating, table: Callable[[Instant], CreateTable], key: IdempotencyKey | None
) -> Loaded:
    """The entry says how many deals were set, and holds none of their cards."""
    seating.caller.require_scope("hands")  # Whoever sets the cards knows them.
    table_id = seating.env.tables.new_id(key)  # The entry needs it beforehand.

    def logged(now: Instant) -> CreateTable:
        action, actor = table(now), seating.caller.actor
        seating.check(action.rules)
        try_out(None, action, actor, now)
        deals = len(action.preset_deals)
        seating.env.log.record(actor, "create_preset_table", table=table_id, deals=deals)
        return action

    return seating.create(logged, key, TableId(table_id))


def seat_bot(
    env: TablesEnv,
    table_id: TableId,
    request: Callable[[Loaded], CommandRequest],
    level: str,
    key: IdempotencyKey | None,
) -> Loaded:
    """Add a bot to a table. It is logged only if an operator does it."""
    is_logged = False

    def logged(loaded: Loaded) -> CommandRequest:
        nonlocal is_logged
        given = request(loaded)
        if given.by.kind == "operator" and not is_logged:
            try_out(loaded.table, given.action, given.by, loaded.now)
            env.log.record(given.by, "add_bot", table=table_id, level=level)
            is_logged = True
        return given

    return env.tables.change(table_id, logged, key)


def try_out(table: Table | None, action: Action, actor: Actor, now: Instant) -> None:
    """Raise what the engine would, so that a request that changes nothing leaves no entry."""
    TABLES.decide(table, CommandRequest(action, actor), now)
