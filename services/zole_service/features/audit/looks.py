"""An operator's look at a table at any moment. One that shows live cards is logged first."""

from bisect import bisect_right
from typing import Literal

from zole import sight
from zole.codec import Json
from zole.instants import Instant, format_instant
from zole.state import Table
from zole_service.features.audit.env import AuditEnv
from zole_service.features.tables.ids import TableId
from zole_service.features.tables.repository import Loaded
from zole_service.http.callers import Caller
from zole_service.problems import ProblemError


def look_at(
    env: AuditEnv,
    operator: Caller,
    table_id: TableId,
    *,
    seq: int | None = None,
    time: Instant | None = None,
    seat: int | None = None,
) -> tuple[Loaded, Json]:
    """The table after an event or at a time, and its view: all open, or as one seat saw it."""
    latest = env.tables.load(table_id)
    shown = find_moment(env, latest, seq, time, seat)
    log_look(env, operator, latest, shown, "state", seat)
    if seat is None:
        return shown, sight.open_view(shown.table)
    view = seat_view(shown.table, seat)
    if deal := view["deal"]:
        seats = range(len(shown.table.seats))
        deal["hands"] = [deal["hand"] if each == seat else None for each in seats]
    return shown, view


def find_moment(
    env: AuditEnv, latest: Loaded, seq: int | None, time: Instant | None, seat: int | None
) -> Loaded:
    """The table after that event or at that time. A moment or seat that it lacks is refused."""
    if seat is not None and seat >= len(latest.table.seats):
        detail = f"This table's seats are 0 to {len(latest.table.seats) - 1}."
        raise ProblemError(422, "unknown_seat", detail)
    if time is not None:
        seq = _last_event_by(env, latest, time)
    if seq is None or seq == latest.head.seq:
        return latest
    if not 1 <= seq <= latest.head.seq:
        detail = f"This table's events are 1 to {latest.head.seq}."
        raise ProblemError(404, "event_not_found", detail)
    return env.tables.replay(latest.id, seq)


def log_look(
    env: AuditEnv,
    operator: Caller,
    latest: Loaded,
    shown: Loaded,
    through: Literal["state", "replay", "export"],
    seat: int | None = None,
) -> None:
    """Log a look at the table as `shown`, if it holds cards that are still sealed in `latest`.

    An operator who may not see live cards is refused such a look.
    """
    deal = shown.table.deal
    last_dealt = deal.number if deal and deal.hands else 0
    # A history holds every preset deal from its start. A state holds only the deal in hand.
    last_preset = 0 if through == "state" else latest.table.created.preset_deals
    last_shown = max(last_dealt, last_preset)
    if last_shown and not sight.is_unsealed(latest.table, last_shown):
        operator.require_scope("hands")
        where = {"deal": deal and deal.number, "version": shown.head.seq, "seat": seat}
        env.log.record(operator.actor, "look_at_hands", table=latest.id, through=through, **where)


def seat_view(table: Table, seat: int) -> Json:
    # Between two events of one command no turn may be running: nothing is legal, as in a pause.
    if table.status == "playing" and table.turn is None:
        return sight.view(table._replace(status="paused"), seat) | {"status": "playing"}
    return sight.view(table, seat)


def _last_event_by(env: AuditEnv, latest: Loaded, time: Instant) -> int:
    def time_of(seq: int) -> Instant:
        return next(env.tables.streams.commits(latest.id, seq, seq - 1)).head.at

    if seq := bisect_right(range(1, latest.head.seq + 1), time, key=time_of):
        return seq
    detail = f"This table was created later, at {format_instant(latest.table.created_at)}."
    raise ProblemError(404, "event_not_found", detail)
