"""From a bearer token to its player. A login's player is made at first sight of its JWT."""

import time
from typing import NamedTuple

from zole_service.eventstore.keyring import Keyring
from zole_service.features.players.arriving import arrive
from zole_service.features.players.env import PlayersEnv
from zole_service.features.players.jwts import Jwts, Login, configured_jwts
from zole_service.features.players.logins import player_of_login, point_login
from zole_service.features.players.records import SignedIn
from zole_service.http.callers import Caller, PlayerId, invalid_token, unauthorized
from zole_service.recent import Recent
from zole_service.retries import retry

_REMEMBERED = 10_000
_REMEMBERED_SECONDS = 60


class _Seen(NamedTuple):
    login: Login
    player: PlayerId
    until: float

    def caller(self, found: SignedIn) -> Caller:
        caller = Caller("player", *found.player, guest=self.login.is_anonymous)
        return caller._replace(evidence=found.evidence, expires=self.until)


class SignIn:
    """A JWT seen in the last minute costs what a guest token does: one read, and no signature."""

    def __init__(self, env: PlayersEnv, keyring: Keyring) -> None:
        self._env = env
        self._jwts = configured_jwts(env.settings, keyring)
        self._seen: Recent[str, _Seen] = Recent(_REMEMBERED)

    def identify(self, token: str, may_be_new: bool) -> Caller | None:
        if guest := self._env.players.with_token(token):
            self._require_guests("Sign in, and link this guest to keep its history.")
            return Caller("player", *guest.player, evidence=guest.evidence)
        if self._jwts and token.count(".") == 2:
            return self._caller_with(self._jwts, token, may_be_new)
        return None

    def _require_guests(self, cure: str) -> None:
        if not self._env.settings.guests:
            raise unauthorized("guests_off", f"Guests are turned off. {cure}")

    def _caller_with(self, jwts: Jwts, token: str, may_be_new: bool) -> Caller:
        """A login's anonymous user is a guest: anyone can become a new one."""
        seen, now = self._seen.get(token), time.time()
        if seen and now < seen.until and (found := self._with_login(seen.player, seen.login)):
            return seen.caller(found)
        login = jwts.verify(token)
        if login.is_anonymous:
            self._require_guests("This JWT is of an anonymous user. Sign in with an account.")
        found = retry(lambda: self._find_or_create(login, may_be_new), "player")
        until = min(login.expires, now + _REMEMBERED_SECONDS)
        seen = _Seen(login, found.player.id, until)
        return self._seen.put(token, seen).caller(found)

    def _with_login(self, player: PlayerId, login: Login) -> SignedIn | None:
        return self._env.players.with_login(player, login.id, login.issued_at)

    def _find_or_create(self, login: Login, may_be_new: bool) -> SignedIn | None:
        env = self._env
        known = player_of_login(env.redis, login.id)
        if known:
            env.players.note_clock_lead(known, login.issued_at)
            if found := self._with_login(known, login):
                return found
        if not may_be_new:
            raise invalid_token("This token's player has been erased.")
        player = arrive(env, login.id, login.name)
        env.players.note_clock_lead(player, login.issued_at)
        is_theirs = point_login(env.redis, login.id, known, player)
        return self._with_login(player, login) if is_theirs else None
