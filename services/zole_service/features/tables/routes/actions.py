"""Making a move, and taking part in the shuffle."""

from zole import ZoleError, parse_move
from zole.commands import GiveChain, Reveal
from zole_service.features.tables.aggregate import CommandRequest
from zole_service.features.tables.env import MovesEnv
from zole_service.features.tables.ids import TableId
from zole_service.features.tables.refusals import keep_refusal
from zole_service.features.tables.repository import Loaded
from zole_service.features.tables.schemas.moves import AnyAction
from zole_service.features.tables.schemas.seating import NewChain, NewReveal
from zole_service.features.tables.schemas.views import ViewWithReceipt
from zole_service.features.tables.view_types import TableView
from zole_service.http.callers import Access
from zole_service.http.operation import Quota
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
        "table_waiting table_paused table_closed awaiting_reveals",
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
        entropy, chain = body.get("entropy"), body.get("entropy_chain")
        return CommandRequest(move, call.caller.actor, entropy, *guards, chain=chain)

    try:
        loaded = tables.change(table_id, request, call.key, try_cached=True)
    except (ZoleError, ProblemError) as error:
        # Any other 503 leaves it open whether the move was stored.
        if seen and (getattr(error, "status", 0) < 500 or error.code == "table_busy"):
            keep_refusal(call.env, seen[-1], call.caller.player, seen[0].now, body, error.code)
        raise
    return call.env.views.change(loaded, call.caller)


@routes.operation(
    "POST",
    "/v1/tables/<table_id>/reveals",
    Access.PLAYER,
    body=NewReveal(),
    answer=ViewWithReceipt,
    idempotent=True,
    is_move=True,
    errors={
        403: "not_seated",
        409: "no_reveal_due table_waiting table_closed",
        422: "wrong_reveal",
        503: "table_busy",
    },
)
def reveal_value(call: Call[MovesEnv], table_id: TableId) -> TableView:
    """Reveal your chain's next value

    Send it as soon as the view's `reveal` asks for it, and never before. Do not send a value
    again if the `commitment` or the `tips` have changed: start a new chain.
    """
    return _send(call, table_id, Reveal(call.body["value"]))


@routes.operation(
    "POST",
    "/v1/tables/<table_id>/chains",
    Access.PLAYER,
    body=NewChain(),
    answer=ViewWithReceipt,
    idempotent=True,
    quota=Quota("new entropy chains", "chains_per_hour", 3600),
    errors={403: "not_seated", 409: "seat_left table_closed", 503: "table_busy"},
)
def start_chain(call: Call[MovesEnv], table_id: TableId) -> TableView:
    """Start an entropy chain

    For a seat whose `has_chain` is false, as after a missed reveal, or whose chain runs out. It
    counts from the first deal whose tips are not fixed yet.
    """
    return _send(call, table_id, GiveChain(call.body["entropy_chain"]))


def _send(call: Call[MovesEnv], table_id: TableId, action: GiveChain | Reveal) -> TableView:
    def request(loaded: Loaded) -> CommandRequest:
        loaded.require_visible(call.caller)
        return CommandRequest(action, call.caller.actor)

    return call.env.views.change(call.env.tables.change(table_id, request, call.key), call.caller)
