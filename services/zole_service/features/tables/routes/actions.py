"""Making a move."""

from zole import ZoleError, parse_move
from zole_service.features.tables.aggregate import CommandRequest
from zole_service.features.tables.env import MovesEnv
from zole_service.features.tables.ids import TableId
from zole_service.features.tables.refusals import keep_refusal
from zole_service.features.tables.repository import Loaded
from zole_service.features.tables.schemas.moves import AnyAction
from zole_service.features.tables.schemas.views import ViewWithReceipt
from zole_service.features.tables.view_types import TableView
from zole_service.http.callers import Access
from zole_service.http.routing import Call, Routes
from zole_service.problems import ProblemError

routes = Routes(__name__, "Play", MovesEnv)


@routes.operation(
    "POST",
    "/v1/tables/<table_id>/actions",
    Access.PLAYER,
    body=AnyAction(),
    answer=ViewWithReceipt,
    idempotent=True,
    is_move=True,
    errors={
        403: "not_seated player_suspended",
        409: "stale_turn not_your_turn wrong_phase card_not_held must_follow_suit bid_not_allowed "
        "must_look_first already_looked sitting_out not_declarer not_away seat_left "
        "table_waiting table_paused table_closed",
        422: "invalid_burial",
        503: "table_busy",
    },
)
def send_action(call: Call[MovesEnv], table_id: TableId) -> TableView:
    """Make a move

    Send any entry of the view's `legal_actions`. The answer comes once the move is durable.
    """
    body, tables = call.body, call.env.tables
    seen: list[Loaded] = []

    def request(loaded: Loaded) -> CommandRequest:
        move = parse_move(body)
        seen.append(loaded.require_visible(call.caller))
        if call.caller.suspended:
            detail = "You are suspended, and the clock moves for your seat. Ask the operator."
            raise ProblemError(403, "player_suspended", detail)
        guards = body.get("turn"), body.get("deal")
        return CommandRequest(move, call.caller.actor, body.get("entropy"), *guards)

    try:
        loaded = tables.change(table_id, request, call.key, try_cached=True)
    except (ZoleError, ProblemError) as error:
        # Any other 503 leaves it open whether the move was stored.
        if seen and (getattr(error, "status", 0) < 500 or error.code == "table_busy"):
            keep_refusal(call.env, seen[-1], call.caller.player, seen[0].now, body, error.code)
        raise
    return call.env.views.change(loaded, call.caller)
