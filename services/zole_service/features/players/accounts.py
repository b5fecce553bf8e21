"""Making, renaming, signing out and erasing a player, at their own or an operator's request."""

from zole import Actor
from zole.codec import Json
from zole.instants import Instant, format_instant, parse_instant
from zole_service.eventstore.idempotency import IdempotencyKey
from zole_service.features.players.env import PlayersEnv
from zole_service.features.players.extension_points import (
    CONFIRM_ERASURE,
    ERASE,
    MAY_ERASE_ONESELF,
    REVOCATION,
    SANCTIONS,
)
from zole_service.features.players.logins import adopt, point_login
from zole_service.features.players.records import Player, Players, Profile, owner_of
from zole_service.features.players.repository import PlayerErased, TokensRevoked
from zole_service.hooks import Hooks
from zole_service.http.callers import PlayerId, invalid_token, while_suspended
from zole_service.problems import ProblemError
from zole_service.redis.scripts import despite_maxmemory
from zole_service.retries import retry

FOR_GOOD = parse_instant("9999-01-01T00:00:00Z")
_SIGN_UP_SECONDS = 25 * 3600
ERASE_ACTION = "erase_player"
REVOKE_ACTION = "revoke_guest_tokens"  # The log's name for it, for a login's player too.


def refuse_if_muted(players: Players, player: PlayerId, now: Instant) -> None:
    """A muted player plays on, but can put no words before others: no chat, new name or title."""
    if now < (until := players.muted_until(player)):
        how_long = "" if until == FOR_GOOD else f" until {format_instant(until)}"
        raise ProblemError(403, "player_muted", f"An operator has muted you{how_long}.")


def create_guest(env: PlayersEnv, name: str, key: IdempotencyKey | None) -> tuple[Player, str]:
    """A repeat with the same key gets the same guest and token."""
    if not env.settings.guests:
        raise ProblemError(403, "guests_off", "Guests are turned off. Sign in with your login.")
    if key is None:
        return env.players.create(name, env.now())
    remembered = f"zole:sign-up:{key.digest.hex()}"

    def attempt() -> tuple[Player, str] | None:
        if first_try := env.redis.get(remembered):
            if player := env.players.get(PlayerId(key.recall(first_try))):
                return player, env.players.first_token(player.id, key.digest)
            env.redis.delete(remembered)  # They have been erased since.
        player, token = env.players.create(name, env.now(), key.digest)
        if env.redis.set(
            remembered, key.fingerprint + player.id.encode(), ex=_SIGN_UP_SECONDS, nx=True
        ):
            return player, token
        env.players.erase(player.id)  # A copy of this request got in first.
        return None

    return retry(attempt, "player")


def own_profile(env: PlayersEnv, player: PlayerId) -> Profile:
    """The profile of a caller who was just let in, unless they have been erased since."""
    if (profile := env.players.profile(player)) is None:
        raise invalid_token()
    return profile


def present_profile(hooks: Hooks, profile: Profile, *, is_anonymous: bool = False) -> Json:
    return {
        "id": profile.player.id,
        "name": profile.player.name,
        "guest": is_anonymous or profile.login is None,
        "suspended": profile.player.suspended,
        "sanctions": [each for find in hooks.of(SANCTIONS) for each in find(profile.player.id)],
        "created_at": format_instant(profile.created_at),
    }


def rename(env: PlayersEnv, profile: Profile, name: str) -> Profile:
    if profile.player.suspended:
        raise while_suspended("change your name")
    refuse_if_muted(env.players, profile.player.id, env.now())
    env.players.rename(profile.player.id, name)
    return own_profile(env, profile.player.id)


def rotate_token(env: PlayersEnv, presented: str) -> str:
    if (guest := owner_of(presented)) is None:
        raise guests_only()
    if (token := env.players.add_token(guest, presented)) is None:
        raise invalid_token()
    return token


def revoke_own_tokens(env: PlayersEnv, profile: Profile) -> None:
    if profile.login is not None:
        raise guests_only()
    revoke_tokens(env, profile.player.id, env.now(), is_guest=True)


def revoke_tokens(env: PlayersEnv, player: PlayerId, at: Instant, *, is_guest: bool) -> None:
    """Refuse every credential that the player had then, and take them out of what waits."""
    env.credentials.record(player, TokensRevoked(at))
    env.players.revoke_tokens(player)
    env.players.revoke_jwts(player, at)
    for react in env.hooks.of(REVOCATION):
        react(player, is_guest)


def guests_only() -> ProblemError:
    detail = "Only guests have tokens from this service. A JWT is renewed and revoked by its login."
    return ProblemError(403, "guests_only", detail)


def erase_oneself(env: PlayersEnv, profile: Profile, *, forfeit_chips: bool = False) -> None:
    """As `erase`, unless that would be a way out of a sanction, a stake or a debt."""
    player = profile.player
    if player.suspended:
        raise while_suspended("erase yourself")
    if profile.login:  # A guest can become another anyway, but a login would come back unmuted.
        refuse_if_muted(env.players, player.id, env.now())
    for check in env.hooks.of(MAY_ERASE_ONESELF):
        check(profile)
    for ask in () if forfeit_chips else env.hooks.of(CONFIRM_ERASURE):
        ask(player.id)
    erase(env, player.id)


def erase(env: PlayersEnv, player: PlayerId) -> None:
    """Have every feature forget the player, and delete their record. It is safe to repeat.

    Histories hold only an id, so they stay as they are, and still verify.
    """
    _erase_from_features(env, player)
    profile = env.players.profile(player)
    with despite_maxmemory():
        if profile and profile.login:  # So that its next player inherits any sanction.
            adopt(env, profile.login, player)
        env.credentials.record(player, PlayerErased())
    if (profile := env.players.profile(player)) and profile.login:
        point_login(env.redis, profile.login, player, None)
    env.players.erase(player)
    _erase_from_features(env, player)  # Whatever they began while the token still worked.


def _erase_from_features(env: PlayersEnv, player: PlayerId) -> None:
    for erase_from_feature in env.hooks.of(ERASE):
        erase_from_feature(player)


def revoke_player_tokens(env: PlayersEnv, by: Actor, player: PlayerId) -> None:
    profile = _require_player(env, player)
    logged = env.log.record(by, REVOKE_ACTION, player=player)
    revoke_tokens(env, player, max(logged.at, env.now()), is_guest=profile.login is None)


def erase_player(env: PlayersEnv, by: Actor, player: PlayerId) -> None:
    _require_player(env, player)
    env.log.record(by, ERASE_ACTION, player=player)
    erase(env, player)


def _require_player(env: PlayersEnv, player: PlayerId) -> Profile:
    if (profile := env.players.profile(player)) is None:
        raise ProblemError(404, "player_not_found", "There is no such player, or they are erased.")
    return profile
