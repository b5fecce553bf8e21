"""Small records beside the histories, which only this service can have written."""

from collections.abc import Callable, Collection, Iterable, Mapping
from itertools import chain

from zole_service.eventstore.macs import Mac
from zole_service.redis.protocol import Client
from zole_service.redis.scripts import Scripts

_lua = Scripts(__file__)


class MacHashes:
    """A Redis hash for each owner. Each value has a MAC, and one that fails counts as absent."""

    def __init__(self, client: Client, mac: Mac, key_of: Callable[[str], str]) -> None:
        self._client, self._mac, self._key = client, mac, key_of

    def read(self, owner: str, fields: Iterable[str]) -> dict[str, bytes]:
        wanted = list(fields)
        stored = self._client.hmget(self._key(owner), wanted) if wanted else []
        return self._opened(owner, zip(wanted, stored, strict=True))

    def read_all(self, owner: str) -> dict[str, bytes]:
        stored = self._client.hscan_iter(self._key(owner), count=500)
        return self._opened(owner, ((name.decode(errors="replace"), x) for name, x in stored))

    def write(self, owner: str, values: Mapping[str, bytes], life_ms: int = 0) -> None:
        """With `life_ms`, the whole hash expires after so long."""
        pairs = ((name, self._mac.seal(f"{owner} {name}", x)) for name, x in values.items())
        if values:
            _lua.run(self._client, "set_fields", [self._key(owner)], life_ms, *chain(*pairs))

    def erase(self, owner: str, fields: Collection[str]) -> None:
        if fields:
            self._client.hdel(self._key(owner), *fields)

    def erase_all(self, owner: str) -> None:
        self._client.unlink(self._key(owner))

    def _opened(self, owner: str, stored: Iterable[tuple[str, bytes | None]]) -> dict[str, bytes]:
        opened = ((name, self._mac.open(f"{owner} {name}", sealed)) for name, sealed in stored)
        return {name: value for name, value in opened if value is not None}
