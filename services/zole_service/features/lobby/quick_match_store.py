"""What API processes share in order to seat people. All of it expires, and none is history."""

from typing import NamedTuple

from zole_service.eventstore.idempotency import IdempotencyKey
from zole_service.features.tables.ids import TableId
from zole_service.redis import layout
from zole_service.redis.protocol import Client
from zole_service.redis.scripts import Scripts

_lua = Scripts(__file__)

# Only needed until the table is on the index.
_GATHERING_MS = 60_000
_REQUEST_SECONDS = 2 * 86_400


class Attempt(NamedTuple):
    """Where a quick-match request was last headed. `remembered` is for `IdempotencyKey.recall`."""

    accepted: bool
    table: str
    remembered: bytes


class Matches:
    """Where quick matches gather, and where each recent request for one was headed."""

    def __init__(self, client: Client) -> None:
        self._client = client

    def next_table_id(self, kind: str, spent: str | None) -> TableId:
        """The id, the same for everyone, of the next table of a kind. It may not exist yet."""
        arguments = spent or "", layout.new_id(), _GATHERING_MS
        found = _lua.run(self._client, "next_match", [f"zole:gathering:{kind}"], *arguments)
        return TableId(found.decode())

    def note_attempt(self, key: IdempotencyKey, table_id: TableId, *, accepted: bool) -> None:
        value = b"%d%b%b" % (accepted, key.fingerprint, table_id.encode())
        self._client.set(_attempt_key(key), value, ex=_REQUEST_SECONDS)

    def last_attempt(self, key: IdempotencyKey) -> Attempt | None:
        if (value := self._client.get(_attempt_key(key))) is None:
            return None
        table = value[1 + len(key.fingerprint) :].decode(errors="replace")
        return Attempt(value[:1] == b"1", table, value[1:])


def _attempt_key(key: IdempotencyKey) -> str:
    return f"zole:match-request:{key.digest.hex()}"
