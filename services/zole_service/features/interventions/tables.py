"""Pausing, resuming, voiding and closing. Each is an event of the table, and is logged first."""

from collections.abc import Callable
from typing import Literal, TypeAlias

from zole import ZoleError
from zole import commands as c
from zole.codec import Json
from zole.deciding import decide
from zole.instants import Instant
from zole.shuffle import Seed
from zole.state import Table
from zole.terms import Actor, Reason
from zole_service.app import Service
from zole_service.eventstore.idempotency import Request
from zole_service.eventstore.repository import Loaded, Order
from zole_service.features.interventions.intents import (
    earlier_tries,
    outcome_of,
    record_outcome,
    request_mark,
)
from zole_service.features.interventions.reasons import Grounds
from zole_service.features.operators.log import LogEntry
from zole_service.features.operators.recording import record_once
from zole_service.problems import ProblemError

TableAction: TypeAlias = Literal["pause_table", "resume_table", "void_deal", "close_table"]

_COMMANDS: dict[TableAction, Callable[[Reason], c.Intervention]] = {
    "pause_table": c.PauseTable,
    "resume_table": c.ResumeTable,
    "void_deal": c.VoidDeal,
    "close_table": c.CloseTable,
}
_TRIAL_SEEDS = (Seed.of(bytes(32)),) * c.SEEDS_PER_COMMAND


def try_out(table: Table | None, action: c.Action, actor: Actor, now: Instant) -> None:
    """Raise what the engine would, so that a request that changes nothing leaves no entry."""
    decide(table, c.Command(action, actor, now, _TRIAL_SEEDS))


def intervene(
    service: Service,
    actor: Actor,
    table_id: str,
    action: TableAction,
    grounds: Grounds,
    *,
    deal: int | None = None,
    request: Request | None = None,
) -> Loaded:
    """With `deal`, it is refused unless that deal is the one in hand."""
    command = _COMMANDS[action](grounds.reason)
    details: Json = {"table": table_id, **grounds.details()}
    details |= request_mark(service, table_id, request) | ({} if deal is None else {"deal": deal})
    intent: LogEntry | None = None

    def unfinished() -> LogEntry | None:
        for entry in earlier_tries(service, details):
            if (entry.action, entry.details) == (action, details) and not outcome_of(
                service, entry
            ):
                return entry
        return None

    def order(loaded: Loaded) -> Order:
        nonlocal intent
        try_out(loaded.table, command, actor, loaded.now)
        if deal is not None and deal != loaded.table.deals_started:
            detail = f"The deal in hand is {loaded.table.deals_started}, not {deal}."
            raise ProblemError(409, "stale_turn", f"{detail} Nothing was changed.")
        intent = intent or record_once(service, actor, action, details, unfinished)
        return Order(command, actor)

    try:
        loaded = service.tables.change(table_id, order, request)
    except (ZoleError, ProblemError) as error:
        # After a 503 the act may have happened, so its entry stays unconfirmed.
        if intent and (isinstance(error, ZoleError) or error.status < 500):
            record_outcome(service, actor, intent, "refused", code=error.code)
        raise
    if intent := intent or unfinished():
        record_outcome(
            service, actor, intent, "done", version=loaded.head.seq, head=loaded.head.hash
        )
    return loaded
