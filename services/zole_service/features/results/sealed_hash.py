"""Where results are kept: a hash of JSON values for each table's sheet and each player's totals.

Each value carries a MAC, since players are shown it. Each write names the revision that it was
worked out from, and is refused if there has been another since.
"""

import secrets
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeAlias

import orjson

from zole_service.eventstore.keyring import Keyring
from zole_service.eventstore.macs import Mac
from zole_service.features.tables.ids import TableId
from zole_service.http.callers import PlayerId
from zole_service.problems import ProblemError
from zole_service.redis import layout
from zole_service.redis.protocol import Client
from zole_service.redis.scripts import Scripts

_lua = Scripts(__file__)

# Change the number when a stored shape changes: older values then fail, until a rebuild.
_PURPOSE = "results-1"
_REVISION = "revision"
_TOTALS = "zole:account:"

Write: TypeAlias = tuple[list[str], list[Any]]  # The keys and arguments of revise.lua.


class DamagedResultsError(ProblemError):
    def __init__(self) -> None:
        detail = "The stored results fail their checks. The operator must run `zole rebuild`."
        super().__init__(500, "results_damaged", detail)


class SealedHash:
    """A Redis hash of JSON values, each with a MAC, that is changed by revision."""

    def __init__(self, client: Client, keyring: Keyring, key: str) -> None:
        self._client = client
        self._mac = Mac(keyring, _PURPOSE, size=12)
        self._key = key

    @classmethod
    def of_table(cls, client: Client, keyring: Keyring, table_id: TableId) -> "SealedHash":
        return cls(client, keyring, layout.key_of(table_id, "sheet"))

    @classmethod
    def of_player(cls, client: Client, keyring: Keyring, player_id: PlayerId) -> "SealedHash":
        return cls(client, keyring, f"{_TOTALS}{{{player_id}}}")

    def revision(self) -> bytes:
        return self._client.hget(self._key, _REVISION) or b""

    def read(self, *fields: str) -> tuple[bytes, list[Any]]:
        """The revision, and each field's value or None."""
        return self.opened(fields, self._client.hmget(self._key, [_REVISION, *fields]))

    def reading(self, *fields: str) -> tuple[str, ...]:
        """The command of `read`, to be sent with others. `opened` takes its reply."""
        return "HMGET", self._key, _REVISION, *fields

    def opened(self, fields: Sequence[str], reply: list[bytes | None]) -> tuple[bytes, list[Any]]:
        revision, *values = reply
        return revision or b"", [self._open(*pair) for pair in zip(fields, values, strict=True)]

    def read_all(self) -> dict[str, Any]:
        """Every field, as they are at one moment."""
        stored = {_text(field): value for field, value in self._client.hgetall(self._key).items()}
        stored.pop(_REVISION, None)
        return {field: self._open(field, value) for field, value in stored.items()}

    def fields(self) -> set[str]:
        return {_text(field) for field in self._client.hkeys(self._key)} - {_REVISION}

    def write(
        self,
        revision: bytes,
        fields: Mapping[str, Any],
        *,
        replace: bool = False,
    ) -> bool:
        """All or nothing. With `replace`, whatever else the hash held is dropped."""
        keys, arguments = self.writing(revision, fields, replace=replace)
        return bool(_lua.run(self._client, "revise", keys, *arguments))

    def writing(
        self, revision: bytes, fields: Mapping[str, Any], *, replace: bool = False
    ) -> Write:
        pairs = [part for field in fields for part in (field, self._seal(field, fields[field]))]
        return [self._key], [revision, secrets.token_hex(8), int(replace), *pairs]

    def _seal(self, field: str, value: Any) -> bytes:
        return self._mac.seal(f"{self._key} {field} ", orjson.dumps(value))

    def _open(self, field: str, sealed: bytes | None) -> Any:
        if sealed is None:
            return None
        if (body := self._mac.open(f"{self._key} {field} ", sealed)) is None:
            raise DamagedResultsError
        return orjson.loads(body)


def write_all(client: Client, writes: Sequence[Write]) -> list[bool]:
    """Whether each was stored. They share a round trip, but each succeeds or fails alone."""
    return [bool(stored) for stored in _lua.run_many(client, "revise", writes)]


def players_with_totals(client: Client) -> Iterator[PlayerId]:
    """Every player who has stored totals."""
    for key in client.scan_iter(match=f"{_TOTALS}{{*}}", count=2_000):
        yield PlayerId(_text(key).removeprefix(_TOTALS)[1:-1])


def _text(stored: bytes) -> str:
    return stored.decode(errors="replace")
