"""What players do with their own accounts."""

from zole.codec import Json
from zole.instants import Instant, format_instant, parse_instant
from zole_service.eventstore.idempotency import IdempotencyKey
from zole_service.features.players.env import PlayersEnv
from zole_service.features.players.extension_points import REVOCATION, SANCTIONS
from zole_service.features.players.records import Player, Players, Profile, owner_of
from zole_service.features.players.repository import TokensRevoked
from zole_service.hooks import Hooks
from zole_service.http.callers import PlayerId, invalid_token, while_suspended
from zole_service.problems import ProblemError
from zole_service.retries import retry

FOR_GOOD = parse_instant("9999-01-01T00:00:00Z")
_SIGN_UP_SECONDS = 25 * 3600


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
