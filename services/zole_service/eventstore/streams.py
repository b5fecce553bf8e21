"""Reading and appending the streams of one kind of aggregate. All that is read is authenticated."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

from zole.instants import Instant
from zole_service.eventstore.aggregate import Aggregate
from zole_service.eventstore.chains import Appended, Entry, append_entry, read_entries
from zole_service.eventstore.effects import Plan
from zole_service.eventstore.entries import Entries
from zole_service.eventstore.envelope import GENESIS, Commit, Head, Record
from zole_service.eventstore.errors import QuarantinedError, TamperedError
from zole_service.eventstore.idempotency import IdempotencyKey
from zole_service.eventstore.keyring import Keyring
from zole_service.eventstore.permits import permit_key
from zole_service.eventstore.snapshots import Snapshot, Snapshots
from zole_service.redis import layout
from zole_service.redis.protocol import Client
from zole_service.redis.replicas import NotReplicatedError
from zole_service.redis.scripts import Scripts
from zole_service.work import count_work

_lua = Scripts(__file__)

_BATCH = 256
_BUSY_HISTORIES = 256
_UNPACKED_COMMITS = 2_048  # Several followers read each commit of a finished deal.
_CREATIONS = "new"


class Tail(NamedTuple):
    """An aggregate as Redis has it at `now`: a state to start from, and the commits after that."""

    now: Instant
    remembered: bytes | None
    base: Snapshot | None
    commits: Iterable[Commit]


class Streams:
    """Appends commits to histories in Redis, and reads them back."""

    def __init__(self, client: Client, keyring: Keyring, aggregate: Aggregate[Any, Any]) -> None:
        self._client, self._format = client, aggregate.events
        self.keys = aggregate.keys
        self.snapshots = Snapshots(client, keyring, aggregate)
        self._entries = Entries(keyring, f"{self.keys.prefix}entry", self._format)
        self._unpack = lru_cache(_UNPACKED_COMMITS)(self._entries.unpack)
        self._keys_to_append = lru_cache(_BUSY_HISTORIES)(self.keys.to_append)
        self._keys_to_load = lru_cache(_BUSY_HISTORIES)(self.keys.to_load)

    def pack(self, commit: Commit) -> Entry:
        return self._entries.pack(commit)

    def unpack(self, id: str, entry: Entry) -> Commit:
        return self._unpack(id, entry)

    def append(
        self,
        commit: Commit,
        plan: Plan,
        snapshot: Snapshot | None,
        key: IdempotencyKey | None,
        permit: str | None = None,
    ) -> Appended:
        """Store the commit with all its effects, if the history still ends where it begins."""
        id, creating = commit.id, bool(key and key.creates)
        permits = [permit_key(id, permit)] if permit else []
        return append_entry(
            self._client,
            (*self._keys_to_append(id, _CREATIONS if creating else id), *permits),
            b"" if commit.prev == GENESIS else bytes.fromhex(commit.prev),
            self.pack(commit),
            plan,
            # A repeated creation is answered with the id that the first one made.
            key and (key.digest, key.fingerprint + (id.encode() if creating else b"")),
            self.snapshots.pack(id, snapshot) if snapshot else b"",
        )

    def tail(self, id: str, known: Snapshot | None, key: IdempotencyKey | None = None) -> Tail:
        """The shortest way to the present: from what is known, a snapshot, or the first event."""
        head = known.head if known else Head()
        now, remembered, last_seq, start, state, entries, *news = _lua.run(
            self._client,
            "load",
            self._keys_to_load(id),
            head.seq,
            bytes.fromhex(head.hash),
            key.digest if key else b"",
            _BATCH,
        )
        if start == b"quarantined":
            raise QuarantinedError(self.keys.kind, id, last_seq, "an operator has quarantined it")
        if news and self._client.has_replicas:
            self._confirm(id, last_seq, *news)
        base = known if start == b"known" else None
        first = [
            Entry.from_reply(name, dict(zip(fields[::2], fields[1::2], strict=True)))
            for name, fields in entries
        ]
        if start == b"snapshot":
            base = self.snapshots.unpack(id, state)
            if base is None:
                first = []
        commits = self._commits(id, base.head if base else Head(), last_seq, first)
        return Tail(now, remembered, base, commits)

    def commits(self, id: str, until: int, after: int = 0) -> Iterator[Commit]:
        """The commits that hold the events after `after`, up to `until`, in constant memory."""
        return self._commits(id, None if after else Head(), until, [], after)

    def commits_with(self, id: str, seqs: Sequence[int]) -> list[Commit | None]:
        """The commit that holds each of these events, if any, in one round trip."""
        if not seqs:
            return []
        pipeline = self._client.pipeline(transaction=False)
        for seq in seqs:
            pipeline.xrange(self.keys.stream(id), f"{seq}-0", "+", count=1)
        count_work(len(seqs))
        commits = (
            found and self.unpack(id, Entry.from_reply(*found[0])) for found in pipeline.execute()
        )
        return [
            c if c and c.first_seq <= seq else None for seq, c in zip(seqs, commits, strict=True)
        ]

    def records(self, id: str, until: int, after: int = 0) -> Iterator[Record]:
        """The events after `after`, up to and with `until`. Take `until` from a loaded head."""
        for commit in self.commits(id, until, after):
            yield from (record for record in commit.records() if after < record.seq <= until)

    def last_seq(self, id: str) -> int:
        """Where the stream ends, or 0. It is not authenticated."""
        last = layout.is_id(id) and self._client.xrevrange(self.keys.stream(id), count=1)
        return Entry.from_reply(*last[0]).seq if last else 0

    def remembered(self, shard: int, key: IdempotencyKey, scope: str = _CREATIONS) -> bytes | None:
        for recent in self.keys.requests(shard, scope):
            if remembered := self._client.hget(recent, key.digest):
                return bytes(remembered)
        return None

    def _confirm(self, id: str, seq: int, head: bytes) -> None:
        """Nothing is shown or built on until replicas have it. What a process knows, they have."""
        if not _lua.run(self._client, "holds", [self.keys.stream(id)], seq, head, replicated=True):
            raise NotReplicatedError("a failover cut this history short as it was being read")

    def _commits(
        self, id: str, head: Head | None, until: int, entries: list[Entry], seq: int = 0
    ) -> Iterator[Commit]:
        seq = head.seq if head else seq
        if seq >= until:
            return
        after, batch = entries[-1].seq if entries else seq, min(_BATCH, until - seq)
        for entry in chain(entries, read_entries(self._client, self.keys.stream(id), after, batch)):
            commit = self.unpack(id, entry)
            count_work(len(commit.contents))
            if commit.first_seq > seq + 1 or (head and commit.prev != head.hash):
                raise TamperedError(self.keys.kind, id, seq + 1, "the history has a gap here")
            yield commit
            head, seq = commit.head, commit.head.seq
            if seq >= until:
                return
        raise TamperedError(self.keys.kind, id, seq + 1, "the history ends before this event")
