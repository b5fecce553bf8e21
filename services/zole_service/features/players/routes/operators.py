"""An operator shuts a player's tokens out, or erases a person."""

from flask import Response

from zole_service.features.players import accounts
from zole_service.features.players.env import PlayersEnv
from zole_service.http.answers import no_content
from zole_service.http.callers import Access, PlayerId
from zole_service.http.routing import Call, Routes

routes = Routes(__name__, "Operator", PlayersEnv)


@routes.operation(
    "DELETE",
    "/v1/operator/players/<player_id>/tokens",
    Access.OPERATOR,
    scope="admin",
    answer=None,
    status=204,
    errors={404: "player_not_found", 503: "operator_log_busy table_busy"},
)
def revoke_guest_tokens(call: Call[PlayersEnv], player_id: PlayerId) -> Response:
    """Revoke a player's tokens

    Nobody can act as a guest again. A login's JWTs that were issued until now are refused, and its
    player can sign in anew. Either leaves every waiting table. To bar someone, suspend them.
    """
    accounts.revoke_player_tokens(call.env, call.caller.actor, player_id)
    return no_content()


@routes.operation(
    "DELETE",
    "/v1/operator/players/<player_id>",
    Access.OPERATOR,
    scope="admin",
    answer=None,
    status=204,
    errors={404: "player_not_found", 503: "operator_log_busy table_busy"},
)
def erase_player(call: Call[PlayersEnv], player_id: PlayerId) -> Response:
    """Erase a player

    They leave every open table, and their name and credentials are deleted for good. A deal in
    hand is played out, and paid under their id.
    """
    accounts.erase_player(call.env, call.caller.actor, player_id)
    return no_content()
