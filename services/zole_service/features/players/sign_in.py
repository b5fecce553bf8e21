"""From a bearer token to its player. A login's player is made at first sight of its JWT."""

import time
from collections import OrderedDict
from typing import NamedTuple

from zole_service.eventstore.keyring import Keyring
from zole_service.features.players.env import PlayersEnv
from zole_service.features.players.jwts import Jwts, Login, configured_jwts
from zole_service.features.players.logins import player_of_login, point_login
from zole_service.features.players.records import Player
from zole_service.http.callers import Caller, PlayerId, invalid_token, unauthorized
from zole_service.retries import retry

_REMEMBERED = 10_000
_REMEMBERED_SECONDS = 60


class _Seen(NamedTuple):
    login: str
    player: PlayerId
    until: float


class SignIn:
    """A JWT seen in the last minute costs what a guest token does: one read, and no signature."""

    def __init__(self, env: PlayersEnv, keyring: Keyring) -> None:
        self._env = env
        self._jwts = configured_jwts(env.settings, keyring)
        self._seen: OrderedDict[str, _Seen] = OrderedDict()

    def identify(self, token: str, may_be_new: bool) -> Caller | None:
        if guest := self._env.players.with_token(token):
            if not self._env.settings.guests:
                detail = "Guests are turned off. Sign in, and link this guest to keep its history."
                raise unauthorized("guests_off", detail)
            return Caller("player", *guest)
        if self._jwts and token.count(".") == 2:
            return Caller("player", *self._player_with(self._jwts, token, may_be_new), guest=False)
        return None

    def _player_with(self, jwts: Jwts, token: str, may_be_new: bool) -> Player:
        seen, now = self._seen.get(token), time.time()
        players = self._env.players
        if seen and now < seen.until and (player := players.with_login(seen.player, seen.login)):
            return player
        login = jwts.verify(token)
        player = retry(lambda: self._find_or_create(login, may_be_new), "player")
        if len(self._seen) >= _REMEMBERED:
            self._seen.popitem(last=False)
        until = min(login.expires, now + _REMEMBERED_SECONDS)
        self._seen[token] = _Seen(login.id, player.id, until)
        return player

    def _find_or_create(self, login: Login, may_be_new: bool) -> Player | None:
        env = self._env
        known = player_of_login(env.redis, login.id)
        if known and (player := env.players.with_login(known, login.id)):
            return player
        if not may_be_new:
            raise invalid_token("This token's player has been erased.")
        player = env.players.create_for_login(login.name, login.id, env.now())
        if point_login(env.redis, login.id, known, player.id):
            return player
        env.players.erase(player.id)  # Another request with this login got in first.
        return None
