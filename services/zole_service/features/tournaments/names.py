"""Tournaments' names. They are people's words, so they are kept outside the history."""

from zole_service.eventstore.keyring import Keyring
from zole_service.eventstore.macs import Mac
from zole_service.redis import layout
from zole_service.redis.protocol import Client

NAME_KEYS = r"zole:\{\d+\}:tournament-name:.*"


class TournamentNames:
    def __init__(self, client: Client, keyring: Keyring) -> None:
        self._client, self._mac = client, Mac(keyring, "tournament-name")

    def get(self, tournament_id: str) -> str | None:
        name = self._mac.open(tournament_id, self._client.get(_key(tournament_id)))
        return None if name is None else name.decode()

    def set(self, tournament_id: str, name: str) -> None:
        self._client.set(_key(tournament_id), self._mac.seal(tournament_id, name.encode()))

    def erase(self, tournament_id: str) -> None:
        self._client.delete(_key(tournament_id))


def _key(tournament_id: str) -> str:
    return layout.key_of(tournament_id, "tournament-name")
