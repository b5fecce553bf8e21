"""Invitations keep seats, are in a player's download, and are erased with them."""

from zole_service.features.invitations.store import Invitations
from zole_service.features.invitations.views import own_invitations
from zole_service.features.players.extension_points import ERASE, OWN_DATA
from zole_service.features.tables.ids import TableId
from zole_service.features.tables.repository import Loaded
from zole_service.features.tables.seat_plan import PLAN_SEATS, SeatPlan
from zole_service.http.callers import PlayerId

in_the_download = OWN_DATA(own_invitations)


@PLAN_SEATS
def keep_seats(invitations: Invitations, loaded: Loaded, plan: SeatPlan) -> None:
    for player, invitation in invitations.at(loaded.id).items():
        if invitation.is_pending:
            plan.invited[player] = invitation.seat
        elif invitation.state == "removed":
            plan.removed.add(player)


@ERASE
def forget_invitations(invitations: Invitations, player: PlayerId) -> None:
    for listing in invitations.tables_of(player):
        invitations.delete(TableId(listing.id), player)
