"""What is shown of invitations, and of a table before one sits down at it."""

from zole.codec import Json
from zole.instants import format_instant
from zole_service.features.lobby.env import InvitationsEnv
from zole_service.features.lobby.invitations import Invitation
from zole_service.features.lobby.inviting import host_of, open_invitations
from zole_service.features.tables.repository import Loaded
from zole_service.features.tables.seat_plan import plan_of
from zole_service.http.callers import Caller, PlayerId


def present_invitation(loaded: Loaded, player: PlayerId, invitation: Invitation) -> Json:
    _, by, at, seat = invitation
    return {"table": loaded.id, "player": player, "by": by, "at": format_instant(at), "seat": seat}


def own_invitations(env: InvitationsEnv, player: PlayerId) -> Json:
    found = open_invitations(env, player)
    return {"invitations": [present_invitation(loaded, player, each) for loaded, each in found]}


def preview(
    env: InvitationsEnv, loaded: Loaded, caller: Caller, invite: str | None, share: str | None
) -> Json:
    """An `invite` shows a private table only while it waits, as it only then gives a seat."""
    plan = plan_of(env.hooks, loaded)
    has_code = loaded.table.status == "waiting" and env.views.is_invite(loaded.id, invite)
    if not (has_code or caller.player in plan.invited or env.shares.opens(loaded.id, share)):
        env.tables.require_watchable(loaded, caller)
    host, kept = host_of(env, loaded), plan.kept(loaded.table)
    declined = _decliners(env, loaded) if caller.player in loaded.players else []
    names = env.players.names(filter(None, [host, *kept.values(), *declined]))
    return env.views.listed([loaded], caller)[0] | {
        "host": host and {"id": host, "name": names[host]},
        "kept_seats": [
            {"seat": seat, "player": player, "name": names[player]}
            for seat, player in sorted(kept.items())
        ],
        "declined": [{"player": player, "name": names[player]} for player in declined],
    }


def _decliners(env: InvitationsEnv, loaded: Loaded) -> list[PlayerId]:
    invitations = env.invitations.at(loaded.id).items()
    declined = {player for player, each in invitations if each.state == "declined"}
    return sorted(declined - set(loaded.players))
