"""What followers have still to handle: each shard's outbox, and its set-aside histories.

An outbox is a stream of copies of commits. It is trimmed as soon as every follower has handled an
entry or has set its history aside, so the start of the stream is the followers' stored position.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import chain
from typing import NamedTuple

from zole.instants import Instant
from zole_service.eventstore.chains import Entry
from zole_service.eventstore.envelope import History
from zole_service.eventstore.followers import Follower, Followers
from zole_service.eventstore.keys import outbox_key
from zole_service.redis import layout
from zole_service.redis.now import Now
from zole_service.redis.protocol import Client, RawEntry
from zole_service.redis.scripts import Scripts

BATCH = 64  # Entries of one shard.
ALL_SHARDS = range(layout.SHARDS)
_FIRST_RETRY_MS = 2_000
_LONGEST_RETRY_MS = 60_000

_lua = Scripts(__file__)


class OutboxEntry(NamedTuple):
    """A copy of one commit. One with no `types` stands for a whole history that was imported."""

    id: bytes
    history: History
    types: tuple[str, ...]
    copy: Entry

    @property
    def after(self) -> int:
        """A `seq` after which the history itself has this entry's commits."""
        return max(0, self.copy.seq - 1) if self.types else 0


class SetAside(NamedTuple):
    """A follower owes this history's commits past `after`. It is retried at the time `due`."""

    follower: str
    history: History
    after: int
    since: Instant
    due: Instant
    version: int  # Raised whenever the history gains a commit for the follower.


class Outbox:
    """Reads and trims the outboxes, and keeps the list of set-aside histories."""

    def __init__(self, client: Client, followers: Followers, now: Now) -> None:
        self._client, self._followers, self._now = client, followers, now

    def read(
        self, shards: Collection[int], wait_ms: int | None = None, count: int = BATCH
    ) -> dict[int, list[OutboxEntry]]:
        """The oldest entries of each of these shards that has any. A cluster does not wait."""
        shard_of = {outbox_key(shard).encode(): shard for shard in shards}
        if not shard_of:
            return {}
        if not self._client.is_cluster:
            found = self._client.xread(dict.fromkeys(shard_of, b"0-0"), count, wait_ms)
            return {shard_of[key]: list(map(_entry, entries)) for key, entries in found}
        pipeline = self._client.pipeline(transaction=False)  # No one command may span slots.
        for key in shard_of:
            pipeline.xrange(key, "-", "+", count)
        return {
            shard: [_entry((id, [*chain(*fields.items())])) for id, fields in entries]
            for shard, entries in zip(shard_of.values(), pipeline.execute(), strict=True)
            if entries
        }

    def await_replicas(self, shard: int) -> None:
        """Wait until the replicas have all that has been read from this shard."""
        if self._client.has_replicas:
            self._client.replicated(outbox_key(shard), "XLEN", outbox_key(shard))

    def trim(self, handled: Mapping[int, OutboxEntry]) -> None:
        """Drop each shard's entries up to and with this one."""
        calls = [([outbox_key(shard)], (last.id, last.copy.mac)) for shard, last in handled.items()]
        _lua.run_many(self._client, "trim_outbox", calls)

    def set_aside(self, follower: str, after: Mapping[History, int], *, failed: bool) -> None:
        """Owe the follower each history from past that `seq`: at once, unless it has `failed`."""
        now = self._now()
        due = now + _FIRST_RETRY_MS if failed else now
        calls = [
            ([_key_of(history)], (_field(follower, history), seq, now, due))
            for history, seq in after.items()
        ]
        _lua.run_many(self._client, "set_aside", calls)

    def which_set_aside(self, asked: Iterable[tuple[str, History]]) -> set[tuple[str, History]]:
        """Those of these pairs of a follower's name and a history that are set aside."""
        by_key: dict[str, list[tuple[str, History]]] = {}
        for pair in asked:
            by_key.setdefault(_key_of(pair[1]), []).append(pair)
        replies = self._client.execute_many(
            [("HMGET", key, *(_field(*pair) for pair in pairs)) for key, pairs in by_key.items()]
        )
        found = zip(chain(*by_key.values()), chain(*replies), strict=True)
        return {pair for pair, stored in found if stored}

    def due_retries(self, shards: Iterable[int]) -> list[SetAside]:
        """Of a shard with more than `BATCH` set-aside histories, it looks at a random sample."""
        pipeline = self._client.pipeline(transaction=False)
        for shard in shards:
            pipeline.hrandfield(_key(shard), BATCH, withvalues=True)
        flat = [each for reply in pipeline.execute() for each in reply or ()]
        found = map(_set_aside, flat[::2], flat[1::2])
        now = self._now() if flat else 0
        return [each for each in found if each.due <= now]

    def end_retry(self, retried: SetAside, *, failed: bool) -> None:
        """A history that has `failed` again waits as long as it has been set aside, so far."""
        now = self._now()
        wait = min(max(now - retried.since, _FIRST_RETRY_MS), _LONGEST_RETRY_MS)
        field, due = _field(retried.follower, retried.history), now + wait if failed else ""
        _lua.run(self._client, "end_retry", [_key_of(retried.history)], field, retried.version, due)

    def all_set_aside(self, shards: Iterable[int] = ALL_SHARDS) -> Iterator[SetAside]:
        for shard in shards:
            for field, stored in self._client.hgetall(_key(shard)).items():
                yield _set_aside(field, stored)

    def owed(self, follower: Follower, shards: Collection[int] = ALL_SHARDS) -> set[History]:
        """The histories with a commit that the follower has yet to handle. It only reads."""
        # The outboxes first, since a history moves from there to the set-aside list.
        unread = {
            entry.history
            for entry in chain.from_iterable(self.read(shards, count=2**31).values())
            if self._followers.wants(follower, entry.history.kind, entry.types)
        }
        return unread | {
            x.history for x in self.all_set_aside(shards) if x.follower == follower.name
        }

    def owes(self, follower: Follower, id: str) -> bool:
        return any(each.id == id for each in self.owed(follower, [layout.shard_of(id)]))

    def oldest_unread(self) -> Instant | None:
        """When the oldest entry of any outbox was written."""
        firsts = (entries[0] for entries in self.read(ALL_SHARDS, count=1).values())
        return min((int(first.id.partition(b"-")[0]) for first in firsts), default=None)


def _entry(raw: RawEntry) -> OutboxEntry:
    """An entry that this service did not write gets a kind that nobody follows."""
    entry_id, fields = raw
    named = dict(zip(fields[::2], fields[1::2], strict=True))
    head, mac, body = (named.get(name, b"") for name in (b"h", b"m", b"b"))
    match named.get(b"of", b"").decode(errors="replace").split():  # As effects.py writes it.
        case [kind, id, seq, *types] if layout.is_id(id) and seq.isdecimal():
            copy = Entry(int(seq), head, mac, body)
            return OutboxEntry(entry_id, History(kind, id), tuple(types), copy)
    return OutboxEntry(entry_id, History("", ""), (), Entry(0, head, mac, body))


def _key(shard: int) -> str:
    return layout.in_shard(shard, "set-aside")


def _key_of(history: History) -> str:
    return _key(layout.shard_of(history.id))


def _field(follower: str, history: History) -> str:
    return " ".join((follower, *history))


def _set_aside(field: bytes, stored: bytes) -> SetAside:
    follower, kind, id = field.decode().split()
    return SetAside(follower, History(kind, id), *map(int, stored.split()))
