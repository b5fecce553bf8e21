"""Share links, which open a private table's score sheet, export and reviews to outsiders."""

import hmac
import secrets

from zole_service.eventstore.keyring import Keyring
from zole_service.features.tables.ids import TableId
from zole_service.features.tables.repository import Loaded, Tables
from zole_service.http.callers import Caller
from zole_service.redis import layout
from zole_service.redis.protocol import Client


class Shares:
    """A table has one code at most. Redis holds only the random number that it is derived from."""

    def __init__(self, client: Client, keyring: Keyring, tables: Tables) -> None:
        self._client, self._keyring, self._tables = client, keyring, tables

    def make(self, table_id: TableId) -> str | None:
        self._client.set(_key(table_id), secrets.token_hex(16), nx=True)
        return self.code(table_id)

    def revoke(self, table_id: TableId) -> None:
        self._client.delete(_key(table_id))

    def code(self, table_id: TableId) -> str | None:
        nonce = self._client.get(_key(table_id))
        return self._keyring.mac("share", table_id.encode() + nonce).hex()[:32] if nonce else None

    def load_shared(self, table_id: TableId, caller: Caller, share: str | None) -> Loaded:
        """The table, if the caller may see it or has its code. Show no live hand from it."""
        loaded = self._tables.load(table_id)
        return loaded if self.opens(table_id, share) else loaded.require_visible(caller)

    def opens(self, table_id: TableId, share: str | None) -> bool:
        if not share or not (code := self.code(table_id)):
            return False
        return hmac.compare_digest(share.encode(errors="replace"), code.encode())


def _key(table_id: TableId) -> str:
    return layout.key_of(table_id, "share")
