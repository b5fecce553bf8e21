"""Finding a login's player, and making one for a login that the store does not know.

The id follows from the login, so a login that a restore has lost comes back as the same player.
A login's key only finds the player: the proof is in the player's own hash.
"""

from collections.abc import Iterator
from itertools import count

from zole_service.features.players.env import PlayersEnv
from zole_service.features.players.extension_points import ARRIVAL, SUCCESSION
from zole_service.features.players.repository import LoginMoved
from zole_service.http.callers import PlayerId
from zole_service.redis.protocol import Client
from zole_service.redis.scripts import Scripts

_lua = Scripts(__file__)


def player_of_login(client: Client, login: str) -> PlayerId | None:
    player = client.get(_key(login))
    return None if player is None else PlayerId(player.decode(errors="replace"))


def point_login(client: Client, login: str, seen: str | None, player: str | None) -> bool:
    """False if the login no longer points at `seen`."""
    return bool(_lua.run(client, "login_point", [_key(login)], seen or "", player or ""))


def _key(login: str) -> str:
    return f"zole:login:{{{login}}}"


def arrive(env: PlayersEnv, login: str, name: str) -> PlayerId:
    """The first of the login's ids that is not gone. Every request for it gets the same one."""
    revoked_at, previous = 0, None
    for player, is_moved in _candidates(env, login):
        state = env.credentials.of(player)
        # A revocation follows the login to its guest, but not past an erasure.
        revoked_at = max(state.revoked_at or 0, revoked_at if is_moved else 0)
        if previous and not state.is_gone:
            for pass_on in env.hooks.of(SUCCESSION):
                pass_on(previous, player)
        previous = player
        if admit(env, player, login, name):
            if revoked_at:
                env.players.revoke_jwts(player, revoked_at)
            return player
    raise AssertionError("a login's ids have no end")


def admit(env: PlayersEnv, player: PlayerId, login: str, name: str) -> bool:
    """Give them the login, and a record if they lack one. False if they are gone, or taken."""
    if env.credentials.of(player).is_gone or not env.players.admit(player, login, name):
        return False
    if env.credentials.of(player).is_gone:  # They were erased just now.
        env.players.erase(player)
        return False
    for react in env.hooks.of(ARRIVAL):
        react(player)
    return True


def adopt(env: PlayersEnv, login: str, player: PlayerId) -> None:
    """Make the player one of the login's ids, if an earlier release gave them a random one."""
    if env.credentials.of(player).is_gone:
        return
    first = _first_in_use(env, login)
    if first != player and env.players.get(first) is None:
        env.credentials.record(first, LoginMoved(player))


def dropped_for(env: PlayersEnv, login: str, guest: PlayerId) -> PlayerId | None:
    """The blank player that the login still has besides this guest, if a link was cut short."""
    player = _first_in_use(env, login)
    profile = env.players.profile(player)
    return player if player != guest and profile and profile.login == login else None


def _first_in_use(env: PlayersEnv, login: str) -> PlayerId:
    return next(id for id, _ in _candidates(env, login) if not env.credentials.of(id).is_gone)


def _candidates(env: PlayersEnv, login: str) -> Iterator[tuple[PlayerId, bool]]:
    """Each id of the login, followed by those that it moved to, for which the flag is set."""
    seen: set[str] = set()
    for generation in count():
        player: str | None = env.players.id_for(login, generation)
        is_moved = False
        while player is not None and player not in seen:
            seen.add(player)
            yield PlayerId(player), is_moved
            player, is_moved = env.credentials.of(player).moved_to, True
