"""From a bearer token to its player. A login's player is made at first sight of its JWT."""

import time

from zole_service.eventstore.keyring import Keyring
from zole_service.features.players.env import PlayersEnv
from zole_service.features.players.jwts import Jwts, Login, configured_jwts
from zole_service.features.players.logins import arrive, player_of_login, point_login
from zole_service.features.players.records import Player
from zole_service.http.callers import Caller, PlayerId, invalid_token, unauthorized
from zole_service.recent import Recent
from zole_service.retries import retry

_REMEMBERED = 10_000
_REMEMBERED_SECONDS = 60


class SignIn:
    """Checks a token against its player's record. A JWT's signature is verified once a minute."""

    def __init__(self, env: PlayersEnv, keyring: Keyring) -> None:
        self._env = env
        self._jwts = configured_jwts(env.settings, keyring)
        self._verified: Recent[str, tuple[Login, PlayerId]] = Recent(_REMEMBERED)

    def identify(self, token: str, may_be_new: bool) -> Caller | None:
        if guest := self._env.players.with_token(token):
            self._require_guests("Sign in, and link this guest to keep its history.")
            return Caller("player", *guest)
        if self._jwts and token.count(".") == 2:
            return self._caller_with(self._jwts, token, may_be_new)
        return None

    def _require_guests(self, cure: str) -> None:
        if not self._env.settings.guests:
            raise unauthorized("guests_off", f"Guests are turned off. {cure}")

    def _caller_with(self, jwts: Jwts, token: str, may_be_new: bool) -> Caller:
        """A login's anonymous user is a guest: anyone can become a new one."""
        if (known := self._verified.get(token)) and time.time() < known[0].expires:
            login, player_id = known
            if player := self._env.players.with_login(player_id, login.id, login.issued_at):
                return _caller(player, login)
        login = jwts.verify(token)
        if login.is_anonymous:
            self._require_guests("This JWT is of an anonymous user. Sign in with an account.")
        found = retry(lambda: self._find_or_create(login, may_be_new), "player")
        login = login._replace(expires=min(login.expires, int(time.time()) + _REMEMBERED_SECONDS))
        self._verified.put(token, (login, found.id))
        return _caller(found, login)

    def _find_or_create(self, login: Login, may_be_new: bool) -> Player | None:
        env = self._env
        known = player_of_login(env.redis, login.id)
        if known:
            env.players.note_clock_lead(known, login.issued_at)
            if found := env.players.with_login(known, login.id, login.issued_at):
                return found
        if not may_be_new:
            raise invalid_token("This token's player has been erased.")
        player = arrive(env, login.id, login.name)
        env.players.note_clock_lead(player, login.issued_at)
        is_theirs = point_login(env.redis, login.id, known, player)
        return env.players.with_login(player, login.id, login.issued_at) if is_theirs else None


def _caller(player: Player, login: Login) -> Caller:
    return Caller("player", *player, guest=login.is_anonymous, expires=login.expires)
