"""Making a move."""

from zole import ZoleError, parse_move
from zole.codec import Json
from zole_service.eventstore.repository import Loaded, Order
from zole_service.features.moves.refusals import keep_refusal
from zole_service.features.moves.schemas import AnyAction
from zole_service.features.tables.schemas.views import ViewWithReceipt
from zole_service.features.tables.views import present_change, require_visible
from zole_service.http.authentication import Access
from zole_service.http.routing import Call, Routes
from zole_service.problems import ProblemError

routes = Routes(__name__, "Play")


@routes.operation(
    "POST",
    "/v1/tables/<table_id>/actions",
    Access.PLAYER,
    body=AnyAction(),
    answer=ViewWithReceipt,
    idempotent=True,
    errors={
        403: "not_seated player_suspended",
        409: "stale_turn not_your_turn wrong_phase card_not_held must_follow_suit bid_not_allowed "
        "must_look_first already_looked sitting_out not_declarer not_away seat_left "
        "table_waiting table_paused table_closed",
        422: "invalid_burial",
        503: "table_busy",
    },
)
def send_action(call: Call, table_id: str) -> Json:
    """Make a move

    Send any entry of the view's `legal_actions`. The answer comes once the move is durable.
    """
    body = call.body
    move = Order(
        parse_move(body), call.caller.actor, body.get("entropy"), body.get("turn"), body.get("deal")
    )

    seen: list[Loaded] = []

    def order(loaded: Loaded) -> Order:
        seen.append(require_visible(loaded, call.caller))
        if call.caller.suspended:
            detail = "You are suspended, and the clock moves for your seat. Ask the operator."
            raise ProblemError(403, "player_suspended", detail)
        return move

    tables, loaded = call.service.tables, None
    try:
        if not call.service.redis.is_cluster:  # There each node has a clock of its own.
            loaded = tables.change_as_known(table_id, order, call.request)
        loaded = loaded or tables.change(table_id, order, call.request)
    except (ZoleError, ProblemError) as error:
        # Any other 503 leaves it open whether the move was stored.
        if seen and (getattr(error, "status", 0) < 500 or error.code == "table_busy"):
            keep_refusal(call.service, seen[-1], call.caller.id, seen[0].now, body, error.code)
        raise
    return present_change(call.service, loaded, call.caller)
