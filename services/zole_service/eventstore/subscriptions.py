"""Who has asked followers to hear of a history's routine events, such as a table's turns.

A commit with only routine events enters the outbox only if the player whom it concerns has
subscribed, or `EVERYONE` has. So subscribe first and read the state afterwards, to miss nothing.
"""

from collections.abc import Collection

from zole_service.eventstore.keys import AggregateKeys
from zole_service.redis.protocol import Client

EVERYONE = "*"  # effects.lua has it too.


class Subscriptions:
    """The subscribers of each history of one kind."""

    def __init__(self, client: Client, keys: AggregateKeys) -> None:
        self._client, self._key = client, keys.subscribers

    def of(self, ids: Collection[str]) -> dict[str, set[str]]:
        replies = self._client.execute_many([("SMEMBERS", self._key(id)) for id in ids])
        return {id: {x.decode() for x in found} for id, found in zip(ids, replies, strict=True)}

    def add(self, ids: Collection[str], subscriber: str) -> None:
        for id, subscribers in self.of(ids).items():
            if subscriber not in subscribers:
                self._client.sadd(self._key(id), subscriber)

    def end(self, id: str) -> None:
        self._client.delete(self._key(id))
