"""What a block, a sanction or an erasure does to invitations, quick matches and rematches."""

from zole_service.features.lobby.env import InvitationsEnv, LobbyEnv
from zole_service.features.lobby.invitation_views import own_invitations
from zole_service.features.lobby.invitations import Invitations
from zole_service.features.lobby.inviting import invitations_at
from zole_service.features.players.blocks import BLOCKED
from zole_service.features.players.extension_points import ERASE, OWN_DATA
from zole_service.features.tables.ids import TableId
from zole_service.features.tables.repository import Loaded, Tables
from zole_service.features.tables.seat_plan import PLAN_SEATS, SeatPlan
from zole_service.features.tables.seating import leave_if_waiting, waiting_tables
from zole_service.http.callers import PlayerId


@BLOCKED
def leave_shared_quick_match(tables: Tables, player: PlayerId, blocked: PlayerId) -> None:
    for loaded in waiting_tables(tables, player):
        if loaded.table.created.origin == "quick_match" and blocked in loaded.players:
            leave_if_waiting(tables, loaded.id, player)


@PLAN_SEATS
def note_abandoned_seats(env: LobbyEnv, loaded: Loaded, plan: SeatPlan) -> None:
    """At a rematch, the old seats of those who cannot come back."""
    old_id = loaded.table.created.rematch_of
    for old in env.tables.load_readable([old_id] if old_id else []):
        able = env.inviting.players.able_to_play(old.players)
        plan.abandoned |= {n for n, seat in enumerate(old.table.seats) if seat.player not in able}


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
