"""Reading and appending a table's stream. Nothing that is read here goes unauthenticated."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

import orjson

from zole.instants import Instant
from zole_service.eventstore.effects import Plan
from zole_service.eventstore.entries import Entry, TamperedError, pack, unpack
from zole_service.eventstore.envelope import GENESIS, Commit, Head, Record
from zole_service.eventstore.idempotency import Request
from zole_service.eventstore.keyring import Keyring
from zole_service.eventstore.snapshots import Snapshot, pack_snapshot, unpack_snapshot
from zole_service.redis import layout
from zole_service.redis.connection import Client
from zole_service.redis.replicas import NotReplicatedError
from zole_service.redis.scripts import Scripts

_lua = Scripts(__file__)

_BATCH = 256
_CREATIONS = "new"


class Tail(NamedTuple):
    """A table as Redis has it at `now`: a state to start from, and the commits after that."""

    now: Instant
    remembered: bytes | None
    base: Snapshot | None
    commits: Iterable[Commit]


class Appended(NamedTuple):
    outcome: Literal["stored", "conflict", "repeat"]
    remembered: bytes = b""


class Streams:
    def __init__(self, client: Client, keyring: Keyring) -> None:
        self._client = client
        self._keyring = keyring

    def append(
        self, commit: Commit, plan: Plan, snapshot: Snapshot | None, request: Request | None
    ) -> Appended:
        """Store the commit with all its effects, if the history still ends where it begins."""
        table, shard, creating = commit.table, layout.shard_of(commit.table), commit.prev == GENESIS
        keys = (
            layout.stream(table),
            layout.snapshot(table),
            layout.index(shard),
            *layout.duties(shard),
            *layout.requests(shard, _CREATIONS if creating else table),
        )
        # A repeated creation is answered with the table that the first one made.
        made = table.encode() if creating else b""
        outcome, *remembered = _lua.run(
            self._client,
            "append",
            keys,
            b"" if creating else bytes.fromhex(commit.prev),
            *pack(commit, self._keyring),
            *((request.key, request.fingerprint + made) if request else (b"", b"")),
            pack_snapshot(table, snapshot, self._keyring) if snapshot else b"",
            orjson.dumps(plan),
        )
        return Appended(outcome.decode(), *remembered)

    def tail(self, table: str, known: Snapshot | None, request: Request | None = None) -> Tail:
        """The shortest way to the present: from what is known, a snapshot, or the first event."""
        requests = layout.requests(layout.shard_of(table), table)
        head = known.head if known else Head()
        now, remembered, last_seq, start, state, entries, *news = _lua.run(
            self._client,
            "load",
            (layout.stream(table), layout.snapshot(table), *requests),
            head.seq,
            bytes.fromhex(head.hash),
            request.key if request else b"",
            _BATCH,
        )
        if news and self._client.replicas:
            self._confirm(table, last_seq, *news)
        base = known if start == b"known" else None
        first = [
            Entry.from_reply(name, dict(zip(fields[::2], fields[1::2], strict=True)))
            for name, fields in entries
        ]
        if start == b"snapshot":
            base = unpack_snapshot(table, state or b"", self._keyring)
            if base is None:
                first = []
        commits = self._commits(table, base.head if base else Head(), last_seq, first)
        return Tail(now, remembered, base, commits)

    def commits(self, table: str, until: int, after: int = 0) -> Iterator[Commit]:
        """The commits that hold the events after `after`, up to `until`, in constant memory."""
        return self._commits(table, None if after else Head(), until, [], after)

    def records(self, table: str, until: int, after: int = 0) -> Iterator[Record]:
        """The events after `after`, up to and with `until`. Take `until` from a loaded table."""
        for commit in self.commits(table, until, after):
            yield from (record for record in commit.records() if after < record.seq <= until)

    def remembered_creation(self, shard: int, request: Request) -> bytes | None:
        for key in layout.requests(shard, _CREATIONS):
            if remembered := self._client.hget(key, request.key):
                return bytes(remembered)
        return None

    def save_snapshot(self, table: str, snapshot: Snapshot) -> None:
        fields = {
            "seq": snapshot.head.seq,
            "head": bytes.fromhex(snapshot.head.hash),
            "state": pack_snapshot(table, snapshot, self._keyring),
        }
        self._client.hset(layout.snapshot(table), mapping=fields)

    def _confirm(self, table: str, seq: int, head: bytes) -> None:
        """Nothing is shown or built on until replicas have it. What a process knows, they have."""
        if not _lua.run(self._client, "holds", [layout.stream(table)], seq, head, replicated=True):
            raise NotReplicatedError("a failover cut this history short as it was being read")

    def _commits(
        self, table: str, head: Head | None, until: int, entries: list[Entry], seq: int = 0
    ) -> Iterator[Commit]:
        seq = head.seq if head else seq
        while seq < until:
            entries = entries or self._entries(table, seq, until)
            for entry in entries:
                commit = unpack(table, entry, self._keyring)
                if commit.first_seq > seq + 1 or (head and commit.prev != head.hash):
                    raise TamperedError(table, seq + 1, "the history has a gap here")
                yield commit
                head, seq = commit.head, commit.head.seq
                if seq >= until:
                    return
            entries = []

    def _entries(self, table: str, after: int, until: int) -> list[Entry]:
        count = min(_BATCH, until - after)
        found = self._client.xrange(layout.stream(table), f"{after + 1}-0", "+", count=count)
        if not found:
            raise TamperedError(table, after + 1, "the history ends before this event")
        return [Entry.from_reply(*entry) for entry in found]
