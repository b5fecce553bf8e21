"""An operator's hand in a table before play: preset deals and bots. Each is logged first."""

from collections.abc import Callable

from zole.commands import CreateTable
from zole.instants import Instant
from zole_service.app import Service
from zole_service.eventstore.idempotency import Request
from zole_service.eventstore.repository import Loaded, Order, table_id_for
from zole_service.features.interventions.tables import try_out
from zole_service.features.operators.recording import record
from zole_service.features.tables.seating import Door


def create_preset_table(
    door: Door, table: Callable[[Instant], CreateTable], request: Request | None
) -> Loaded:
    """The entry says how many deals were set, and holds none of their cards."""
    table_id = table_id_for(request)  # The entry needs it beforehand.

    def logged(now: Instant) -> CreateTable:
        action, actor = table(now), door.applicant.actor
        door.check(action.rules)
        try_out(None, action, actor, now)
        deals = len(action.preset_deals)
        record(door.service, actor, "create_preset_table", table=table_id, deals=deals)
        return action

    return door.create(logged, request, table_id)


def seat_bot(
    service: Service,
    table_id: str,
    order: Callable[[Loaded], Order],
    level: str,
    request: Request | None,
) -> Loaded:
    """Carry out an order to add a bot. Only an operator's is logged."""
    is_logged = False

    def logged(loaded: Loaded) -> Order:
        nonlocal is_logged
        given = order(loaded)
        if given.by.kind == "operator" and not is_logged:
            try_out(loaded.table, given.action, given.by, loaded.now)
            record(service, given.by, "add_bot", table=table_id, level=level)
            is_logged = True
        return given

    return service.tables.change(table_id, logged, request)
