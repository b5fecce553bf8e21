"""A table's host: the player who made it, while they have its first seat."""

from zole.commands import Unseat
from zole.errors import NotAllowedError
from zole_service.eventstore.idempotency import IdempotencyKey
from zole_service.features.lobby.env import InvitationsEnv
from zole_service.features.lobby.invitations import Invitation
from zole_service.features.messages.notice_types import Unseated
from zole_service.features.tables.aggregate import CommandRequest
from zole_service.features.tables.ids import TableId
from zole_service.features.tables.repository import Loaded
from zole_service.http.callers import Caller, PlayerId


def host_of(env: InvitationsEnv, loaded: Loaded) -> PlayerId | None:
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
        env.notices.send(player, Unseated(table_id), loaded.head.hash)
    return loaded
