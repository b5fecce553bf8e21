"""Players and their tokens."""

from flask import Response, request

from zole.codec import Json
from zole_service.features.players import accounts
from zole_service.features.players.env import PlayersEnv
from zole_service.features.players.linking import link_guest
from zole_service.features.players.records import Profile
from zole_service.features.players.schemas import (
    ErasureQuery,
    GuestLink,
    OwnProfile,
    PlayerName,
    PlayerWithToken,
)
from zole_service.http.answers import no_content
from zole_service.http.authentication import bearer_token
from zole_service.http.callers import Access
from zole_service.http.operation import Quota
from zole_service.http.routing import Call, Routes

routes = Routes(__name__, "Players", PlayersEnv)


@routes.operation(
    "POST",
    "/v1/players",
    Access.PUBLIC,
    body=PlayerName(),
    answer=PlayerWithToken,
    status=201,
    idempotent=True,
    errors={403: "guests_off"},
    quota=Quota("new guests from one address", "guests_per_hour", 3600),
)
def create_player(call: Call[PlayersEnv]) -> Json:
    """Become a player

    The token does not expire. Keep it, and offer a recovery code. A retry with the same
    `Idempotency-Key` gets it again, so keep that key as secret as the token.
    """
    player, token = accounts.create_guest(call.env, call.body["name"], call.key)
    return {"id": player.id, "name": player.name, "token": token}


@routes.operation("GET", "/v1/players/me", Access.PLAYER, answer=OwnProfile)
def get_me(call: Call[PlayersEnv]) -> Json:
    """Get your id and name

    The first request with a login's JWT makes its player.
    """
    return accounts.present_profile(call.env.hooks, _own(call), is_anonymous=call.caller.guest)


@routes.operation(
    "PATCH",
    "/v1/players/me",
    Access.PLAYER,
    body=PlayerName(),
    answer=OwnProfile,
    errors={403: "player_suspended player_muted"},
)
def rename_me(call: Call[PlayersEnv]) -> Json:
    """Change your name"""
    renamed = accounts.rename(call.env, _own(call), call.body["name"])
    return accounts.present_profile(call.env.hooks, renamed, is_anonymous=call.caller.guest)


@routes.operation(
    "DELETE",
    "/v1/players/me",
    Access.PLAYER,
    query=ErasureQuery(),
    answer=None,
    status=204,
    errors={
        403: "player_suspended player_muted wallet_frozen",
        409: "stake_in_play chips_owed chips_left",
        503: "table_busy",
    },
)
def erase_me(call: Call[PlayersEnv]) -> Response:
    """Erase yourself

    You leave every open table, and your name and credentials are deleted for good. Histories keep
    your id, which then leads to nobody.
    """
    accounts.erase_oneself(call.env, _own(call), forfeit_chips=call.query["forfeit_chips"])
    return no_content()


@routes.operation(
    "POST",
    "/v1/players/me/tokens",
    Access.PLAYER,
    answer=PlayerWithToken,
    status=201,
    errors={403: "guests_only"},
)
def rotate_token(call: Call[PlayersEnv]) -> Json:
    """Get a new guest token

    The old one works until a new one is first used, so if the answer is lost, ask again. That use
    also ends your other devices, your recovery code and your link, which may be a thief's.
    """
    presented = bearer_token(request.headers["Authorization"])
    token = accounts.rotate_token(call.env, presented)
    return {"id": call.caller.id, "name": call.caller.name, "token": token}


@routes.operation(
    "DELETE",
    "/v1/players/me/tokens",
    Access.PLAYER,
    answer=None,
    status=204,
    errors={403: "guests_only", 503: "table_busy"},
)
def revoke_my_tokens(call: Call[PlayersEnv]) -> Response:
    """Revoke your guest tokens

    Nobody can act as this guest again, on any device or with any code, so you leave waiting tables
    and tournaments. To shut out a thief and stay, get a new token and use it.
    """
    accounts.revoke_own_tokens(call.env, _own(call))
    return no_content()


@routes.operation(
    "POST",
    "/v1/players/me/link",
    Access.PLAYER,
    body=GuestLink(),
    answer=OwnProfile,
    errors={
        403: "login_required player_suspended player_muted",
        409: "login_in_use guest_already_linked",
        422: "invalid_guest_token",
    },
)
def link_my_guest(call: Call[PlayersEnv]) -> Json:
    """Keep a guest's history after signing in

    Send it with your login's JWT, before you sit down with that login. The JWT then stands for the
    guest's id, and the guest's tokens and codes are revoked. It is safe to repeat.
    """
    player = link_guest(call.env, _own(call), call.body["guest_token"])
    linked = accounts.own_profile(call.env, player)
    return accounts.present_profile(call.env.hooks, linked, is_anonymous=call.caller.guest)


def _own(call: Call[PlayersEnv]) -> Profile:
    return accounts.own_profile(call.env, call.caller.player_id)
