"""A guest who signs in stays the same player, so that every history and chip stays theirs."""

from zole_service.features.players.accounts import erase, refuse_if_muted
from zole_service.features.players.env import PlayersEnv
from zole_service.features.players.extension_points import HAS_HISTORY
from zole_service.features.players.logins import dropped_for, point_login
from zole_service.features.players.records import Profile, owner_of
from zole_service.features.players.repository import LoginMoved
from zole_service.http.callers import PlayerId, while_suspended
from zole_service.problems import ProblemError


def link_guest(env: PlayersEnv, signed_in: Profile, guest_token: str) -> PlayerId:
    """Give the login to the guest, and drop the blank player that it had. Returns the guest's id.

    The guest's tokens go last, so a request that is cut short anywhere can be sent again.
    """
    players, blank, login = env.players, signed_in.player, signed_in.login
    if login is None:
        raise ProblemError(403, "login_required", "Send this with your login's JWT as the bearer.")
    if owner_of(guest_token) == blank.id:
        if left := dropped_for(env, login, blank.id):
            drop_blank(env, left, blank.id)
        players.revoke_tokens(blank.id)
        return blank.id
    if blank.suspended:
        raise while_suspended("move your login to another player")
    refuse_if_muted(players, blank.id, env.now())
    if (found := players.with_token(guest_token)) is None:
        raise ProblemError(422, "invalid_guest_token", "guest_token is not a valid guest's token.")
    guest = found
    if any(has(blank.id) for has in env.hooks.of(HAS_HISTORY)):
        raise _login_in_use()
    if not players.attach_login(guest.id, login):
        raise ProblemError(409, "guest_already_linked", "That guest has another login.")
    players.copy_revocation(blank.id, guest.id)
    if not point_login(env.redis, login, blank.id, guest.id):
        players.detach_login(guest.id)
        raise _login_in_use()
    drop_blank(env, blank.id, guest.id)
    return guest.id


def drop_blank(env: PlayersEnv, blank: PlayerId, guest: PlayerId) -> None:
    """The last steps of a link. From now on only the login leads to the guest."""
    env.credentials.record(blank, LoginMoved(guest))
    erase(env, blank)
    env.players.revoke_tokens(guest)


def _login_in_use() -> ProblemError:
    detail = "This login has a history of its own, and two cannot be merged. Go on with either."
    return ProblemError(409, "login_in_use", detail)
