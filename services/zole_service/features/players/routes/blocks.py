"""Blocking and unblocking."""

from flask import Response

from zole.codec import Json
from zole_service.features.players.env import BlocksEnv
from zole_service.features.players.schemas import BlockList, present_blocks
from zole_service.http.answers import no_content
from zole_service.http.callers import Access, PlayerId
from zole_service.http.routing import Call, Routes

routes = Routes(__name__, "Players", BlocksEnv)

_PATH = "/v1/players/me/blocks/<player_id>"


@routes.operation("GET", "/v1/players/me/blocks", Access.PLAYER, answer=BlockList, costly=True)
def list_my_blocks(call: Call[BlocksEnv]) -> Json:
    """List the players whom you have blocked"""
    return present_blocks(call.env, call.caller.player_id)


@routes.operation(
    "PUT",
    _PATH,
    Access.PLAYER,
    answer=None,
    status=204,
    errors={404: "player_not_found", 409: "too_many_blocks", 422: "that_is_you"},
)
def block_player(call: Call[BlocksEnv], player_id: PlayerId) -> Response:
    """Block a player

    Their messages and invitations no longer reach you, and quick match keeps the two of you apart.
    They are not told. It is safe to repeat.
    """
    call.env.blocks.add(call.caller.player_id, call.env.lookup.find(call.caller, player_id))
    return no_content()


@routes.operation("DELETE", _PATH, Access.PLAYER, answer=None, status=204)
def unblock_player(call: Call[BlocksEnv], player_id: PlayerId) -> Response:
    """Unblock a player

    It is safe to repeat.
    """
    call.env.blocks.remove(call.caller.player_id, player_id)
    return no_content()
