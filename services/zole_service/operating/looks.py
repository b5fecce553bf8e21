"""An operator's look at a table at any moment. One that shows live cards is logged first."""

from bisect import bisect_right

from zole import sight
from zole.codec import Json
from zole.instants import Instant, format_instant
from zole.state import Table
from zole.terms import Actor
from zole_service.bootstrap import Service
from zole_service.operating.log import record
from zole_service.problems import ProblemError
from zole_service.store.tables import Loaded


def look_at(
    service: Service,
    actor: Actor,
    table_id: str,
    *,
    seq: int | None = None,
    time: Instant | None = None,
    seat: int | None = None,
) -> tuple[Loaded, Json]:
    """The table after an event or at a time, and its view: all open, or as one seat saw it."""
    latest = service.tables.load(table_id)
    if seat is not None and seat >= len(latest.table.seats):
        detail = f"This table's seats are 0 to {len(latest.table.seats) - 1}."
        raise ProblemError(422, "unknown_seat", detail)
    if time is not None:
        seq = _last_event_by(service, latest, time)
    if seq is not None and seq > latest.head.seq:
        raise ProblemError(404, "event_not_found", f"The last event is {latest.head.seq}.")
    shown = (
        latest if seq is None or seq == latest.head.seq else service.tables.load_at(table_id, seq)
    )

    deal = shown.table.deal
    if deal is not None and deal.hands and not sight.is_unsealed(latest.table, deal.number):
        where = {"deal": deal.number, "version": shown.head.seq, "seat": seat}
        record(service, actor, "look_at_hands", table=table_id, **where)
    return shown, sight.open_view(shown.table) if seat is None else _seat_view(shown.table, seat)


def _seat_view(table: Table, seat: int) -> Json:
    # Between two deals no turn is running, and so nothing is legal, as in a pause.
    idle = table.status == "playing" and table.turn is None
    view = sight.view(table._replace(status="paused") if idle else table, seat)
    view["status"] = table.status
    if deal := view["deal"]:
        deal["hands"] = [deal["hand"] if each == seat else None for each in range(len(table.seats))]
    return view


def _last_event_by(service: Service, latest: Loaded, time: Instant) -> int:
    def time_of(seq: int) -> Instant:
        return next(service.streams.commits(latest.id, seq, seq - 1)).head.at

    if seq := bisect_right(range(1, latest.head.seq + 1), time, key=time_of):
        return seq
    detail = f"This table was created later, at {format_instant(latest.table.created_at)}."
    raise ProblemError(404, "event_not_found", detail)
