"""From a JWT to its player, who is made at first sight."""

import time
from collections import OrderedDict
from typing import NamedTuple

from zole_service.app import Service
from zole_service.features.players.jwts import Jwts, Login
from zole_service.features.players.logins import player_of_login, point_login
from zole_service.features.players.records import Player
from zole_service.http.callers import invalid_token

_REMEMBERED = 10_000
_REMEMBERED_SECONDS = 60


class _Seen(NamedTuple):
    login: str
    player: str
    until: float


class SignIn:
    """A JWT seen in the last minute costs what a guest token does: one read, and no signature."""

    def __init__(self, service: Service, jwts: Jwts) -> None:
        self._service = service
        self._jwts = jwts
        self._seen: OrderedDict[str, _Seen] = OrderedDict()

    def player_with(self, token: str, *, may_be_new: bool) -> Player:
        seen, now = self._seen.get(token), time.time()
        players = self._service.players
        if seen and now < seen.until and (player := players.with_login(seen.player, seen.login)):
            return player
        login = self._jwts.verify(token)
        player = self._find_or_create(login, may_be_new)
        if len(self._seen) >= _REMEMBERED:
            self._seen.popitem(last=False)
        until = min(login.expires, now + _REMEMBERED_SECONDS)
        self._seen[token] = _Seen(login.id, player.id, until)
        return player

    def _find_or_create(self, login: Login, may_be_new: bool) -> Player:
        service = self._service
        while True:
            known = player_of_login(service.redis, login.id)
            if known and (player := service.players.with_login(known, login.id)):
                return player
            if not may_be_new:
                raise invalid_token("This token's player has been erased.")
            player = service.players.create_for_login(login.name, login.id, service.now())
            if point_login(service.redis, login.id, known, player.id):
                return player
            service.players.erase(player.id)  # Another request with this login got in first.
