"""The keys that an append touches."""

from dataclasses import dataclass
from functools import cache

from zole_service.redis import layout


@dataclass(frozen=True)
class AggregateKeys:
    """The keys of one kind of aggregate. `prefix` keeps its keys and MACs apart from others'."""

    kind: str
    prefix: str

    def stream(self, id: str) -> str:
        return layout.key_of(id, f"{self.prefix}events")

    def snapshot(self, id: str) -> str:
        return layout.key_of(id, f"{self.prefix}snapshot")

    def tags(self, id: str) -> str:
        return layout.key_of(id, f"{self.prefix}tags")

    def subscribers(self, id: str) -> str:
        return layout.key_of(id, f"{self.prefix}subscribers")

    def index(self, shard: int) -> str:
        return layout.in_shard(shard, f"{self.prefix}index")

    def rows(self, shard: int) -> str:
        return layout.in_shard(shard, f"{self.prefix}rows")

    def quarantine(self, shard: int) -> str:
        return layout.in_shard(shard, f"{self.prefix}quarantine")

    def requests(self, shard: int, scope: str) -> tuple[str, str]:
        """The hashes of recent idempotency keys: the one being filled, and the one before it."""
        name = f"requests:{self.prefix}{scope}"
        return layout.in_shard(shard, name), layout.in_shard(shard, f"older-{name}")

    def for_effects(self, id: str) -> tuple[str, ...]:
        """The keys of effects.lua."""
        shard = layout.shard_of(id)
        own = self.stream(id), self.snapshot(id), self.index(shard)
        return *own, *shared_keys(shard), self.rows(shard), self.tags(id), self.subscribers(id)

    def to_append(self, id: str, scope: str) -> tuple[str, ...]:
        """The keys of append.lua, but for a permit's."""
        shard = layout.shard_of(id)
        guards = self.quarantine(shard), cuts_key(shard)
        return *self.for_effects(id), *guards, *self.requests(shard, scope)

    def to_load(self, id: str) -> tuple[str, ...]:
        """The keys of load.lua."""
        shard = layout.shard_of(id)
        return self.stream(id), self.snapshot(id), self.quarantine(shard), *self.requests(shard, id)

    def id_of(self, key: bytes) -> str | None:
        """The id whose history this key is, if it is one."""
        id = key[-20:].decode("latin-1")
        return id if layout.is_id(id) and key == self.stream(id).encode() else None


def schedule_keys(shard: int | str) -> tuple[str, ...]:
    """Of a shard's tasks: their due times, their `seq`s, and their counts of attempts."""
    return tuple(layout.in_shard(shard, name) for name in ("due", "marks", "attempts"))


def cuts_key(shard: int) -> str:
    """The marks of the backups that are being cut."""
    return layout.in_shard(shard, "cuts")


def outbox_key(shard: int | str) -> str:
    return layout.in_shard(shard, "outbox")


@cache
def shared_keys(shard: int | str) -> tuple[str, ...]:
    return *schedule_keys(shard), outbox_key(shard)
