"""Invitations, which are no part of a history. They expire with the table's wait."""

from typing import Literal, NamedTuple

import orjson

from zole.instants import Instant
from zole_service.eventstore.index import Listing
from zole_service.eventstore.keyring import Keyring
from zole_service.eventstore.mac_hashes import MacHashes
from zole_service.eventstore.macs import Mac
from zole_service.features.tables.ids import TableId
from zole_service.features.tables.repository import Loaded
from zole_service.http.callers import PlayerId
from zole_service.redis import layout
from zole_service.redis.protocol import Client
from zole_service.redis.scripts import Scripts

_lua = Scripts(__file__)

MOST_A_PLAYER = 100
_SPARE_MS = 86_400_000


class Invitation(NamedTuple):
    """One player's standing at a waiting table.

    A `hidden` one is from someone whom they have blocked: its sender sees it, and they do not.
    """

    state: Literal["open", "hidden", "declined", "removed"]
    by: PlayerId
    at: Instant
    seat: int | None = None

    @property
    def is_pending(self) -> bool:
        return self.state in ("open", "hidden")


class Invitations:
    """A hash a table, by player, and for each player a list of the tables that name them."""

    def __init__(self, client: Client, keyring: Keyring) -> None:
        self._client = client
        self._hashes = MacHashes(client, Mac(keyring, "invitation-1"), _of_table)

    def put(self, loaded: Loaded, player: PlayerId, invitation: Invitation) -> None:
        life = max(0, (loaded.table.created.expires_at or 0) - loaded.now) + _SPARE_MS
        listed = loaded.id, loaded.table.created_at, MOST_A_PLAYER, life
        if invitation.state != "hidden":  # Or a blocked player could push the others out.
            _lua.run(self._client, "list_invitation", [_of_player(player)], *listed)
        self._hashes.write(loaded.id, {player: orjson.dumps(tuple(invitation))}, life)

    def delete(self, table_id: TableId, player: PlayerId) -> None:
        self._hashes.erase(table_id, [player])
        self._client.zrem(_of_player(player), table_id)

    def at(self, table_id: TableId) -> dict[PlayerId, Invitation]:
        stored = self._hashes.read_all(table_id).items()
        return {PlayerId(player): Invitation(*orjson.loads(body)) for player, body in stored}

    def tables_of(self, player: PlayerId) -> list[Listing]:
        """Newest first. Some may have stopped waiting."""
        found = self._client.zrange(_of_player(player), 0, -1, desc=True, withscores=True)
        return [Listing(int(at), table.decode()) for table, at in found]


def _of_table(table_id: str) -> str:
    return layout.key_of(table_id, "invitations")


def _of_player(player: PlayerId) -> str:
    return layout.key_of(player, "invited-to")
