"""Invitations keep seats, are in a player's download, and are erased with them."""

from zole_service.features.invitations.env import InvitationsEnv
from zole_service.features.invitations.inviting import invitations_at
from zole_service.features.invitations.store import Invitations
from zole_service.features.invitations.views import own_invitations
from zole_service.features.players.extension_points import ERASE, OWN_DATA
from zole_service.features.tables.ids import TableId
from zole_service.features.tables.repository import Loaded
from zole_service.features.tables.seat_plan import PLAN_SEATS, SeatPlan
from zole_service.http.callers import PlayerId

in_the_download = OWN_DATA(own_invitations)


@PLAN_SEATS
def keep_seats(env: InvitationsEnv, loaded: Loaded, plan: SeatPlan) -> None:
    """No seat is kept for someone who could not take it."""
    invitations = invitations_at(env, loaded)
    able = env.players.able_to_play(invitations)
    for player, invitation in invitations.items():
        if invitation.is_pending:
            plan.invited[player] = invitation.seat if player in able else None
        elif invitation.state == "removed":
            plan.removed.add(player)


@ERASE
def forget_invitations(invitations: Invitations, player: PlayerId) -> None:
    for listing in invitations.tables_of(player):
        invitations.delete(TableId(listing.id), player)
