"""Previewing a table, inviting, declining, and the host's freeing of a seat."""

from flask import Response

from zole.codec import Json
from zole_service.features.lobby import invitation_views as views
from zole_service.features.lobby import inviting, schemas
from zole_service.features.lobby.env import InvitationsEnv
from zole_service.features.tables.ids import TableId
from zole_service.features.tables.schemas.views import ViewWithReceipt
from zole_service.features.tables.view_types import TableView
from zole_service.http.answers import no_content
from zole_service.http.callers import Access, PlayerId
from zole_service.http.operation import Quota
from zole_service.http.routing import Call, Routes

routes = Routes(__name__, "Tables", InvitationsEnv)

_PATH = "/v1/tables/<table_id>/invitations"
_NOT_ALLOWED = "not_seated not_host player_suspended"
_NOT_WAITING = "table_full table_closed seats_reserved"


@routes.operation(
    "GET",
    "/v1/tables/<table_id>/preview",
    Access.VIEWER,
    query=schemas.PreviewQuery(),
    answer=schemas.TablePreview,
)
def preview_table(call: Call[InvitationsEnv], table_id: TableId) -> Json:
    """Look at a table before sitting down

    A private one needs its `invite` or `share`, unless you are invited by id.
    """
    loaded = call.env.tables.load(table_id)
    invite, share = call.query.get("invite"), call.query.get("share")
    return views.preview(call.env, loaded, call.caller, invite, share)


@routes.operation(
    "POST",
    _PATH,
    Access.PLAYER,
    body=schemas.NewInvitation(),
    answer=schemas.Invitation,
    status=201,
    quota=Quota("invitations", "invitations_per_hour", 3600),
    errors={
        403: _NOT_ALLOWED,
        404: "player_not_found",
        409: f"{_NOT_WAITING} already_seated too_many_invitations",
    },
)
def invite_player(call: Call[InvitationsEnv], table_id: TableId) -> Json:
    """Invite a player

    For a waiting table's own players. The other gets an `invited` notice, unless they have blocked
    you. While the invitation is open, a repeat changes nothing.
    """
    loaded, player = call.env.tables.load(table_id), call.body["player"]
    invitation = inviting.invite(call.env, loaded, call.caller, player, call.body["keep_seat"])
    return views.present_invitation(loaded, player, invitation)


@routes.operation("GET", "/v1/players/me/invitations", Access.PLAYER, answer=schemas.InvitationList)
def list_my_invitations(call: Call[InvitationsEnv]) -> Json:
    """List your open invitations

    Rematches too. Accept one by taking a seat at its table.
    """
    return views.own_invitations(call.env, call.caller.player_id)


@routes.operation(
    "DELETE",
    f"{_PATH}/me",
    Access.PLAYER,
    answer=None,
    status=204,
    errors={404: "invitation_not_found"},
)
def decline_invitation(call: Call[InvitationsEnv], table_id: TableId) -> Response:
    """Decline an invitation or a rematch

    Its sender gets an `invitation_declined` notice, and a kept seat is kept no longer.
    """
    inviting.decline(call.env, table_id, call.caller)
    return no_content()


@routes.operation(
    "DELETE",
    f"{_PATH}/<player_id>",
    Access.PLAYER,
    answer=None,
    status=204,
    errors={403: _NOT_ALLOWED, 409: _NOT_WAITING},
)
def withdraw_invitation(
    call: Call[InvitationsEnv], table_id: TableId, player_id: PlayerId
) -> Response:
    """Withdraw an invitation

    For its sender and the host. At a private table, the `invite` stops working for that player.
    """
    inviting.withdraw(call.env, call.env.tables.load(table_id), call.caller, player_id)
    return no_content()


@routes.operation(
    "DELETE",
    "/v1/tables/<table_id>/seats/<int:seat>",
    Access.PLAYER,
    answer=ViewWithReceipt,
    idempotent=True,
    errors={
        403: "not_host",
        409: "already_started table_closed stake_would_count",
        422: "unknown_seat",
    },
)
def remove_from_seat(call: Call[InvitationsEnv], table_id: TableId, seat: int) -> TableView:
    """Remove a bot or a player

    For the host of a waiting table. A player gets an `unseated` notice, and cannot sit down here
    again unless the host invites them. A staked table keeps its last bot.
    """
    loaded = inviting.free_seat(call.env, table_id, call.caller, seat, call.key)
    return call.env.views.change(loaded, call.caller)
