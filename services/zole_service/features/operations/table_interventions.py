"""Pausing, resuming, voiding and closing. Each is an event of the table, and is logged first."""

from collections.abc import Callable
from typing import Literal, TypeAlias

from zole import ZoleError
from zole import commands as c
from zole.codec import Json
from zole.terms import Actor, Reason
from zole_service.eventstore.idempotency import IdempotencyKey
from zole_service.features.operations.env import OperationsEnv
from zole_service.features.operations.intents import intervention, request_mark
from zole_service.features.operations.justification import Justification
from zole_service.features.tables.aggregate import CommandRequest
from zole_service.features.tables.ids import TableId
from zole_service.features.tables.operator_seating import try_out, would_change
from zole_service.features.tables.repository import Loaded
from zole_service.problems import ProblemError

TableAction: TypeAlias = Literal["pause_table", "resume_table", "void_deal", "close_table"]

_COMMANDS: dict[TableAction, Callable[[Reason], c.Intervention]] = {
    "pause_table": c.PauseTable,
    "resume_table": c.ResumeTable,
    "void_deal": c.VoidDeal,
    "close_table": c.CloseTable,
}


def intervene(
    env: OperationsEnv,
    actor: Actor,
    table_id: TableId,
    action: TableAction,
    justification: Justification,
    *,
    deal: int | None = None,
    key: IdempotencyKey | None = None,
) -> Loaded:
    """With `deal`, it is refused unless that deal is the one in hand."""
    command = _COMMANDS[action](justification.reason)
    details: Json = {"table": table_id, **justification.details()}
    details |= request_mark(env, table_id, key) | ({} if deal is None else {"deal": deal})

    def request(loaded: Loaded) -> CommandRequest:
        try_out(loaded.table, command, actor, loaded.now)  # The engine's refusal is the plainer.
        if deal is not None and deal != loaded.table.deals_started:
            detail = f"The deal in hand is {loaded.table.deals_started}, not {deal}."
            raise ProblemError(409, "stale_turn", f"{detail} Nothing was changed.")
        return CommandRequest(command, actor)

    is_new = would_change(env.tables, table_id, request, key)
    with intervention(env, actor, action, details, is_new=is_new) as intent:
        loaded = env.tables.change(table_id, request, key)
        intent.outcome.update(version=loaded.head.seq, head=loaded.head.hash)
    return loaded


def close_if_open(
    env: OperationsEnv, actor: Actor, table_id: TableId, justification: Justification
) -> Loaded:
    try:
        return intervene(env, actor, table_id, "close_table", justification)
    except ZoleError as refusal:
        if refusal.code != "table_closed":
            raise
        return env.tables.load(table_id)
