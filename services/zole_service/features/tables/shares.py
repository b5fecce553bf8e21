"""Share links, which open a private table's score sheet, export and reviews to outsiders."""

import hmac
import secrets
from collections.abc import Iterable

from zole.errors import NotAllowedError
from zole_service.eventstore.keyring import Keyring
from zole_service.features.players.repository import Credentials, ShareRevoked
from zole_service.features.tables.ids import TableId
from zole_service.features.tables.repository import Loaded, Tables
from zole_service.http.callers import Caller
from zole_service.redis import layout
from zole_service.redis.protocol import Client


class Shares:
    """A table has one code at most. Redis holds only the random number that it is derived from."""

    def __init__(
        self, client: Client, keyring: Keyring, tables: Tables, credentials: Credentials
    ) -> None:
        self._client, self._keyring, self._tables = client, keyring, tables
        self._credentials = credentials

    def make(self, table_id: TableId) -> str | None:
        if not _may_be_shared(self._tables.load(table_id)):
            detail = "A private tournament's tables are for its organiser and entrants alone."
            raise NotAllowedError("forbidden", detail)
        self._client.set(_key(table_id), secrets.token_hex(16), nx=True)
        return self.code(table_id)

    def revoke(self, table_id: TableId, by: str) -> None:
        """The player's history tells the feed first, so that a restore cannot undo it."""
        if digest := self.digest(table_id):
            self._credentials.record(by, ShareRevoked(table_id, digest))
            self._client.delete(_key(table_id))

    def digest(self, table_id: TableId) -> str | None:
        """A name for the table's present link, from which its code cannot be worked out."""
        nonce = self._client.get(_key(table_id))
        return self._keyring.mac("share-digest", nonce).hex() if nonce else None

    def delete(self, table_ids: Iterable[str]) -> None:
        self._client.execute_many([("DEL", _key(id)) for id in table_ids])

    def code(self, table_id: TableId) -> str | None:
        nonce = self._client.get(_key(table_id))
        if not (nonce and _may_be_shared(self._tables.load(table_id))):
            return None
        return self._keyring.mac("share", table_id.encode() + nonce).hex()[:32]

    def load_shared(self, table_id: TableId, caller: Caller, share: str | None) -> Loaded:
        """The table, if the caller may see it or has its code. Show no live hand from it."""
        loaded = self._tables.load(table_id)
        return (
            loaded
            if self.opens(table_id, share)
            else self._tables.require_watchable(loaded, caller)
        )

    def opens(self, table_id: TableId, share: str | None) -> bool:
        if not share or not (code := self.code(table_id)):
            return False
        return hmac.compare_digest(share.encode(errors="replace"), code.encode())


def _may_be_shared(loaded: Loaded) -> bool:
    return not (loaded.table.created.private and loaded.table.fixture)


def _key(table_id: str) -> str:
    return layout.key_of(table_id, "share")
