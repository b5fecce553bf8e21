"""Where results are kept: a hash of JSON values for each table's sheet and each player's account.

Each value carries a MAC, since it stands for money. Each write names the revision that it was
worked out from, and is refused if there has been another since.
"""

import secrets
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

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
_ACCOUNT = "zole:account:"


class DamagedResultsError(ProblemError):
    def __init__(self) -> None:
        detail = "The stored results fail their checks. The operator must run `zole rebuild`."
        super().__init__(500, "results_damaged", detail)


class SealedHash:
    """A Redis hash of JSON values, each with a MAC, that is changed by revision.

    `order` is a sorted set of names that is written along with the hash, for paging.
    """

    def __init__(self, client: Client, keyring: Keyring, key: str) -> None:
        self._client = client
        self._mac = Mac(keyring, _PURPOSE, size=12)
        self._key = key
        self._keys = key, f"{key}:order"

    @classmethod
    def of_table(cls, client: Client, keyring: Keyring, table_id: TableId) -> "SealedHash":
        return cls(client, keyring, layout.key_of(table_id, "sheet"))

    @classmethod
    def of_player(cls, client: Client, keyring: Keyring, player_id: PlayerId) -> "SealedHash":
        return cls(client, keyring, f"{_ACCOUNT}{{{player_id}}}")

    def revision(self) -> bytes:
        return self._client.hget(self._key, _REVISION) or b""

    def read(self, *fields: str) -> tuple[bytes, list[Any]]:
        """The revision, and each field's value or None."""
        revision, *values = self._client.hmget(self._key, [_REVISION, *fields])
        return revision or b"", [self._open(*pair) for pair in zip(fields, values, strict=True)]

    def read_all(self) -> tuple[dict[str, Any], list[str]]:
        """Every field, and the whole order, as they are at one moment."""
        pairs, order = _lua.run(self._client, "read_revised", self._keys)
        stored = dict(zip(map(_text, pairs[::2]), pairs[1::2], strict=True))
        stored.pop(_REVISION, None)
        fields = {field: self._open(field, value) for field, value in stored.items()}
        return fields, [_text(name) for name in order[::2]]

    def fields(self) -> set[str]:
        return {_text(field) for field in self._client.hkeys(self._key)} - {_REVISION}

    def order_before(self, name: str | None, limit: int) -> list[str]:
        """Up to `limit` names of the order, going backwards from just before this one."""
        start = "+" if name is None else f"({name}"
        found = self._client.zrange(
            self._keys[1], start, "-", desc=True, bylex=True, offset=0, num=limit
        )
        return [_text(name) for name in found]

    def write(
        self,
        revision: bytes,
        fields: Mapping[str, Any],
        order: Iterable[str] = (),
        *,
        replace: bool = False,
    ) -> bool:
        """All or nothing. With `replace`, whatever else the hash held is dropped."""
        pairs = [part for field in fields for part in (field, self._seal(field, fields[field]))]
        head = revision, secrets.token_hex(8), int(replace), len(fields)
        return bool(_lua.run(self._client, "revise", self._keys, *head, *pairs, *order))

    def _seal(self, field: str, value: Any) -> bytes:
        return self._mac.seal(f"{self._key} {field} ", orjson.dumps(value))

    def _open(self, field: str, sealed: bytes | None) -> Any:
        if sealed is None:
            return None
        if (body := self._mac.open(f"{self._key} {field} ", sealed)) is None:
            raise DamagedResultsError
        return orjson.loads(body)


def account_holders(client: Client) -> Iterator[PlayerId]:
    """Every player who has a stored account."""
    for key in client.scan_iter(match=f"{_ACCOUNT}{{*}}", count=2_000):
        yield PlayerId(_text(key).removeprefix(_ACCOUNT)[1:-1])


def _text(stored: bytes) -> str:
    return stored.decode(errors="replace")
