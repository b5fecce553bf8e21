"""Who may sit at a waiting table: inviting, declining and removing. Each is safe to repeat."""

from collections.abc import Iterator

from zole.commands import Unseat
from zole.errors import IllegalError, NotAllowedError
from zole_service.eventstore.idempotency import IdempotencyKey
from zole_service.features.lobby.env import InvitationsEnv
from zole_service.features.lobby.invitations import Invitation
from zole_service.features.messages import notice_types
from zole_service.features.tables.aggregate import CommandRequest
from zole_service.features.tables.ids import TableId
from zole_service.features.tables.listings import has_assigned_seats
from zole_service.features.tables.repository import Loaded
from zole_service.features.tables.seat_plan import plan_of
from zole_service.http.callers import Caller, PlayerId, while_suspended
from zole_service.problems import not_found

MOST_A_TABLE = 50


def invite(
    env: InvitationsEnv, loaded: Loaded, caller: Caller, player: PlayerId, keep_seat: bool
) -> Invitation:
    _check_inviter(loaded, caller)
    if not env.players.names([player])[player]:
        raise not_found("player")
    if player in loaded.players:
        raise IllegalError("already_seated", "That player is at this table already.")
    earlier = _invitation_of(env, loaded, player)
    if len(env.invitations.at(loaded.id).keys() - {player}) >= MOST_A_TABLE:
        raise IllegalError("too_many_invitations", f"A table invites {MOST_A_TABLE} at most.")
    if keep_seat or (earlier and earlier.state == "removed"):
        require_host(env, loaded, caller)
    seat = _seat_to_keep(env, loaded, player) if keep_seat else None
    if earlier and earlier.state == "open" and seat in (None, earlier.seat):
        invitation = earlier
    else:
        at = max(loaded.now, earlier.at + 1) if earlier else loaded.now
        invitation = Invitation("open", caller.player_id, at, seat)
        invitation = _hidden_if_blocked(env, player, invitation)
        env.invitations.put(loaded, player, invitation)
    if invitation.state == "open":
        notice = notice_types.Invited(loaded.id, invitation.by, invitation.seat)
        env.notices.send(player, notice, f"{loaded.id} {invitation.at}")
    return invitation


def offer_rematch(env: InvitationsEnv, old: Loaded, loaded: Loaded, by: PlayerId) -> None:
    """Invite each player of the old table who is not at the new one to their old seat."""
    if loaded.table.status != "waiting" or by not in loaded.players:
        return
    names = env.players.names(old.players)
    for player in old.players:
        if player in loaded.players or not names[player]:
            continue
        invitation = _invitation_of(env, loaded, player)
        if invitation is None or invitation.state == "hidden":
            seat = old.table.seat_of(player)
            invitation = _hidden_if_blocked(env, player, Invitation("open", by, loaded.now, seat))
            env.invitations.put(loaded, player, invitation)
        if invitation.state == "open":
            notice = notice_types.RematchOffered(old.id, loaded.id, invitation.by)
            env.notices.send(player, notice, f"{loaded.id} {invitation.by}")


def decline(env: InvitationsEnv, table_id: TableId, caller: Caller) -> None:
    loaded, player = env.tables.load(table_id), caller.player_id
    invitation = env.invitations.at(table_id).get(player)
    if invitation is None or invitation.state not in ("open", "declined"):
        loaded.require_visible(caller)
        raise not_found("invitation")
    env.invitations.put(loaded, player, invitation._replace(state="declined"))
    if loaded.table.status == "waiting" and player not in loaded.players:
        notice = notice_types.InvitationDeclined(table_id, player)
        # An offer of a rematch is from all who have accepted it.
        is_rematch = loaded.table.created.origin == "rematch"
        for inviter in loaded.players if is_rematch else [invitation.by]:
            env.notices.send(inviter, notice, f"{table_id} {player} {invitation.at}")


def withdraw(env: InvitationsEnv, loaded: Loaded, caller: Caller, player: PlayerId) -> None:
    """The player knows a private table's `invite` by now, so there they are barred as well."""
    _check_inviter(loaded, caller)
    invitation = env.invitations.at(loaded.id).get(player)
    if invitation is None or not invitation.is_pending or player in loaded.players:
        return
    if invitation.by != caller.player:
        require_host(env, loaded, caller)
    if loaded.table.created.private:
        env.invitations.put(loaded, player, invitation._replace(state="removed"))
    else:
        env.invitations.delete(loaded.id, player)


def open_invitations(env: InvitationsEnv, player: PlayerId) -> Iterator[tuple[Loaded, Invitation]]:
    """Those that the player can still accept, the newest table first."""
    for loaded in env.tables.load_readable(each.id for each in env.invitations.tables_of(player)):
        if loaded.table.status != "waiting":
            env.invitations.delete(loaded.id, player)
            continue
        invitation = _invitation_of(env, loaded, player)
        if invitation and invitation.state == "open" and player not in loaded.players:
            yield loaded, invitation


def invitations_at(env: InvitationsEnv, loaded: Loaded) -> dict[PlayerId, Invitation]:
    """A table's invitations, less the pending ones whose sender can no longer play.

    An offer of a rematch is from all who have accepted it, so it outlasts its first sender.
    """
    stored = env.invitations.at(loaded.id)
    if loaded.table.created.origin == "rematch":
        return stored
    able = env.players.able_to_play(each.by for each in stored.values())
    return {player: x for player, x in stored.items() if x.by in able or not x.is_pending}


def _invitation_of(env: InvitationsEnv, loaded: Loaded, player: PlayerId) -> Invitation | None:
    invitation = invitations_at(env, loaded).get(player)
    return invitation and _hidden_if_blocked(env, player, invitation)


def _hidden_if_blocked(env: InvitationsEnv, player: PlayerId, invitation: Invitation) -> Invitation:
    is_blocked = invitation.state == "open" and env.blocks.among(player, [invitation.by])
    return invitation._replace(state="hidden") if is_blocked else invitation


def _check_inviter(loaded: Loaded, caller: Caller) -> None:
    if caller.player not in loaded.require_visible(caller).players:
        raise NotAllowedError("not_seated", "Only a table's own players can invite others.")
    if caller.suspended:
        raise while_suspended("invite anyone")
    if loaded.table.status == "closed":
        raise IllegalError("table_closed", "This table has closed.")
    if loaded.table.status != "waiting":
        raise IllegalError("table_full", "Every seat at this table is taken.")
    if has_assigned_seats(loaded.table):
        raise IllegalError("seats_reserved", "The service gives out the seats at this table.")


def _seat_to_keep(env: InvitationsEnv, loaded: Loaded, player: PlayerId) -> int:
    kept = plan_of(env.hooks, loaded).kept(loaded.table)
    own = [seat for seat in kept if kept[seat] == player]
    if seats := own + [seat for seat in loaded.table.empty_seats if seat not in kept]:
        return seats[0]
    raise IllegalError("seats_reserved", "Every empty seat is kept for someone already.")


def host_of(env: InvitationsEnv, loaded: Loaded) -> PlayerId | None:
    """The player who made the table, while they have its first seat."""
    first = loaded.table.seats[0].player
    if loaded.table.created.origin != "player" or first is None:
        return None
    creation = next(iter(env.tables.streams.commits(loaded.id, 1)))
    return PlayerId(first) if creation.by.id == first else None


def require_host(env: InvitationsEnv, loaded: Loaded, caller: Caller) -> None:
    if host_of(env, loaded) != caller.player_id:
        raise NotAllowedError("not_host", "Only the player who made the table can do this.")


def free_seat(
    env: InvitationsEnv, table_id: TableId, caller: Caller, seat: int, key: IdempotencyKey | None
) -> Loaded:
    """Remove the seat's bot or player. A player cannot come back until the host invites them."""
    removed: list[PlayerId] = []

    def request(loaded: Loaded) -> CommandRequest:
        require_host(env, loaded.require_visible(caller), caller)
        seats = loaded.table.seats
        player = seats[seat].player if 0 < seat < len(seats) else None
        removed[:] = [PlayerId(player)] if player else []
        # Before the append, because a retry of an accepted request does not come here again.
        for each in removed if loaded.table.status == "waiting" else ():
            env.invitations.put(loaded, each, Invitation("removed", caller.player_id, loaded.now))
        return CommandRequest(Unseat(seat), caller.actor)

    loaded = env.tables.change(table_id, request, key)
    for player in removed:
        env.notices.send(player, notice_types.Unseated(table_id), loaded.head.hash)
    return loaded
