"""What operators can do to tables and players. Each needs a reason, and is logged."""

from collections.abc import Callable

from zole.codec import Json
from zole_service.features.operations.corrections import correct_balance
from zole_service.features.operations.env import OperationsEnv
from zole_service.features.operations.justification import Justification
from zole_service.features.operations.quarantining import quarantine_table, release_table
from zole_service.features.operations.reversals import reverse_payments
from zole_service.features.operations.schemas import interventions as schemas
from zole_service.features.operations.table_interventions import TableAction, intervene
from zole_service.features.tables.ids import TableId
from zole_service.features.tables.schemas.views import ViewWithReceipt
from zole_service.features.tables.view_types import TableView
from zole_service.http.callers import Access, PlayerId
from zole_service.http.routing import Call, Handler, Routes

routes = Routes(__name__, "Operator", OperationsEnv)


def _on_table(
    verb: str, conflicts: str, body: type[schemas.Intervention] = schemas.Intervention
) -> Callable[[Handler], Handler]:
    return routes.operation(
        "POST",
        f"/v1/operator/tables/<table_id>/{verb}",
        Access.OPERATOR,
        scope="intervene",
        body=body(),
        answer=ViewWithReceipt,
        idempotent=True,
        errors={409: conflicts, 503: "table_busy operator_log_busy"},
    )


@_on_table("pause", "table_waiting table_paused table_closed")
def pause_table(call: Call[OperationsEnv], table_id: TableId) -> TableView:
    """Pause a table

    Moves are refused and the clock stands still.
    """
    return _intervene(call, table_id, "pause_table")


@_on_table("resume", "table_waiting table_playing table_closed")
def resume_table(call: Call[OperationsEnv], table_id: TableId) -> TableView:
    """Resume a paused table

    The turn keeps the time that it had left.
    """
    return _intervene(call, table_id, "resume_table")


@_on_table("void", "stale_turn table_waiting table_closed", schemas.Voiding)
def void_deal(call: Call[OperationsEnv], table_id: TableId) -> TableView:
    """Void the deal in hand

    Nothing is paid, and the same dealer deals again. The guard keeps a retry off the next deal.
    """
    return _intervene(call, table_id, "void_deal")


@_on_table("close", "table_closed")
def close_table(call: Call[OperationsEnv], table_id: TableId) -> TableView:
    """Close a table

    The deal in hand is voided. Finished deals stand, and personal pules are settled.
    """
    return _intervene(call, table_id, "close_table")


@routes.operation(
    "POST",
    "/v1/operator/players/<player_id>/corrections",
    Access.OPERATOR,
    scope="chips",
    body=schemas.NewCorrection(),
    answer=schemas.LogEntry,
    status=201,
    idempotent=True,
    errors={
        404: "player_not_found table_not_found",
        409: "reference_used insufficient_chips balance_too_high",
        503: "operator_log_busy wallet_busy",
    },
)
def create_correction(call: Call[OperationsEnv], player_id: PlayerId) -> Json:
    """Correct a balance

    The answer is its entry in the operator log. To undo one, add its opposite.
    """
    body = call.body
    return correct_balance(
        call.env,
        call.caller.actor,
        player_id,
        body["chips"],
        body["reference"],
        Justification.of(call.body),
        table=body.get("table"),
        key=call.key,
        overdraw=body["overdraw"],
    ).line()


@routes.operation(
    "POST",
    "/v1/operator/tables/<table_id>/reversals",
    Access.OPERATOR,
    scope="chips",
    body=schemas.NewReversal(),
    answer=schemas.LogEntry,
    status=201,
    errors={
        409: "insufficient_chips balance_too_high table_open deal_not_finished already_reversed "
        "nothing_to_reverse",
        503: "operator_log_busy wallet_busy table_busy",
    },
)
def create_reversal(call: Call[OperationsEnv], table_id: TableId) -> Json:
    """Reverse a finished deal, or a whole table

    It gives every player the opposite of what they were paid, all or nothing. The
    table's history, its score sheet and ratings stay as they are. It is safe to repeat.
    """
    deal, overdraw = call.body.get("deal"), call.body["overdraw"]
    return reverse_payments(
        call.env,
        call.caller.actor,
        table_id,
        Justification.of(call.body),
        deal=deal,
        overdraw=overdraw,
    ).line()


@routes.operation(
    "POST",
    "/v1/operator/tables/<table_id>/quarantine",
    Access.OPERATOR,
    scope="intervene",
    body=schemas.Intervention(),
    answer=schemas.Quarantine,
    errors={409: "history_readable", 503: "operator_log_busy"},
)
def quarantine_damaged_table(call: Call[OperationsEnv], table_id: TableId) -> Json:
    """Take a table whose history cannot be read out of play

    Its clock stops, it leaves its players' lists, and their held chips are freed. The history is
    kept as it is, and what the table has paid stands. It is safe to repeat.
    """
    return quarantine_table(call.env, call.caller.actor, table_id, Justification.of(call.body))


@routes.operation(
    "POST",
    "/v1/operator/tables/<table_id>/release",
    Access.OPERATOR,
    scope="intervene",
    body=schemas.Intervention(),
    answer=schemas.Quarantine,
    errors={409: "history_unreadable", 503: "operator_log_busy table_busy"},
)
def release_quarantined_table(call: Call[OperationsEnv], table_id: TableId) -> Json:
    """Put a quarantined table back, once its history can be read"""
    return release_table(call.env, call.caller.actor, table_id, Justification.of(call.body))


def _intervene(call: Call[OperationsEnv], table_id: TableId, action: TableAction) -> TableView:
    loaded = intervene(
        call.env,
        call.caller.actor,
        table_id,
        action,
        Justification.of(call.body),
        deal=call.body.get("deal"),
        key=call.key,
    )
    return call.env.views.change(loaded, call.caller)
