"""Players: their names and tokens, which no event holds. One hash a player."""

import secrets
from collections.abc import Iterable
from typing import NamedTuple

from zole.instants import Instant
from zole_service.history.keyring import Keyring
from zole_service.store import layout
from zole_service.store.connection import Client

TOKEN_PREFIX = "zp_"


class Player(NamedTuple):
    id: str
    name: str
    suspended: bool = False


class Players:
    def __init__(self, client: Client, keyring: Keyring) -> None:
        self._client = client
        self._keyring = keyring

    def create(self, name: str, now: Instant) -> tuple[Player, str]:
        """A new guest, and their token. Only its hash is stored."""
        player = Player(layout.new_id(), name)
        token = f"{TOKEN_PREFIX}{player.id}_{secrets.token_hex(20)}"
        fields = {"name": name, "created_at": now, self._token_field(token): now}
        self._client.hset(layout.player(player.id), mapping=fields)
        return player, token

    def get(self, player_id: str) -> Player | None:
        if not layout.is_id(player_id):
            return None
        name, suspended = self._client.hmget(layout.player(player_id), "name", "suspended")
        return None if name is None else Player(player_id, name.decode(), suspended is not None)

    def with_token(self, token: str) -> Player | None:
        player_id = token.removeprefix(TOKEN_PREFIX).partition("_")[0]
        if not layout.is_id(player_id):
            return None
        fields = "name", "suspended", self._token_field(token)
        name, suspended, issued = self._client.hmget(layout.player(player_id), fields)
        return None if issued is None else Player(player_id, name.decode(), suspended is not None)

    def set_suspended(self, player_id: str, suspended: bool) -> None:
        if suspended:
            self._client.hset(layout.player(player_id), "suspended", 1)
        else:
            self._client.hdel(layout.player(player_id), "suspended")

    def names(self, player_ids: Iterable[str]) -> dict[str, str | None]:
        """None for a player who is unknown or has been erased."""
        wanted = list(dict.fromkeys(player_ids))
        pipeline = self._client.pipeline(transaction=False)
        for player_id in wanted:
            pipeline.hget(layout.player(player_id), "name")
        names = zip(wanted, pipeline.execute(), strict=True)
        return {player_id: name and name.decode() for player_id, name in names}

    def _token_field(self, token: str) -> str:
        return "token:" + self._keyring.mac("player-token", token.encode()).hex()[:40]
