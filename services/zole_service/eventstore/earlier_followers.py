"""Taking over the work that the followers of formats 1 and 2 had pending."""

from zole_service.eventstore.envelope import History
from zole_service.eventstore.followers import Follower
from zole_service.eventstore.keys import outbox_key
from zole_service.eventstore.outbox import ALL_SHARDS, Outbox
from zole_service.eventstore.schedule import Schedule
from zole_service.redis import layout
from zole_service.redis.protocol import Client

_FOLLOWERS_OF_FORMAT_2 = 7


class EarlierFollowers:
    """For migrations. Each step is safe to stop and repeat."""

    def __init__(self, client: Client, outbox: Outbox, schedule: Schedule) -> None:
        self._client, self._outbox, self._schedule = client, outbox, schedule

    def hand_over(self, task: str, kind: str, *followers: Follower) -> None:
        """Some followers were tasks. Owe these followers each history for which the task is due."""
        for id in set(self._schedule.ids_with(task)):
            for follower in followers:
                self._outbox.set_aside(follower.name, {History(kind, id): 0}, failed=False)
            self._schedule.drop(id, task)

    def drop_positions(self) -> None:
        """Each follower had a position of its own. Drop the entries that all of them had read."""
        for shard in ALL_SHARDS:
            outbox, key = outbox_key(shard), layout.in_shard(shard, "outbox-positions")
            positions = self._client.hvals(key)
            if len(positions) >= _FOLLOWERS_OF_FORMAT_2:
                slowest = min(positions, key=lambda id: [*map(int, id.split(b"-"))])
                for id, _ in self._client.xrange(outbox, "-", slowest):
                    self._client.xdel(outbox, id)
            self._client.delete(key)
