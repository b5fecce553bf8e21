"""Permits: fencing tokens, by which one process makes sure that another's append never happens."""

from zole_service.redis import layout
from zole_service.redis.protocol import Client

_LIFE_SECONDS = 60


def permit_key(id: str, permit: str) -> str:
    return layout.in_shard(layout.shard_of(id), f"permit-{permit}")


class Permits:
    """An append whose command names a permit meets a conflict once that is revoked or expired."""

    def __init__(self, client: Client) -> None:
        self._client = client

    def issue(self, id: str) -> str:
        """For an append to any history on the shard of this id, which need not exist yet."""
        permit = layout.new_id()
        self._client.set(permit_key(id, permit), 1, ex=_LIFE_SECONDS)
        return permit

    def revoke(self, id: str, permit: str) -> None:
        key = permit_key(id, permit)
        if self._client.has_replicas:
            self._client.replicated(key, "DEL", key)
        else:
            self._client.delete(key)
