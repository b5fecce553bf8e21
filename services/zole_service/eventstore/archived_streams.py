"""Streams, wherever they are kept.

An archived history leaves a short string under its stream's own key. So its id can never be used
again, and a live one pays nothing: only a read that Redis refuses as WRONGTYPE looks further.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from redis import ResponseError

from zole_service.eventstore.aggregate import Aggregate
from zole_service.eventstore.archive_files import ArchiveFiles, Stub
from zole_service.eventstore.chains import Appended
from zole_service.eventstore.effects import Plan
from zole_service.eventstore.envelope import Commit
from zole_service.eventstore.idempotency import IdempotencyKey
from zole_service.eventstore.keyring import Keyring
from zole_service.eventstore.snapshots import Snapshot
from zole_service.eventstore.streams import Streams, Tail
from zole_service.redis import layout
from zole_service.redis.now import redis_time
from zole_service.redis.protocol import Client
from zole_service.redis.scripts import Scripts

_lua = Scripts(__file__)


class ArchivedStreams(Streams):
    """Reads a history from Redis or, once it is archived, from its file."""

    def __init__(
        self, client: Client, keyring: Keyring, aggregate: Aggregate[Any, Any], files: ArchiveFiles
    ) -> None:
        super().__init__(client, keyring, aggregate)
        self._keyring, self.files = keyring, files

    def ids(self) -> Iterator[str]:
        """Every id once, stored or archived, in no order. It relies on no index."""
        pattern = layout.in_shard("*", f"{self.keys.prefix}events:*")
        for key in self._client.scan_iter(match=pattern, count=1000):
            if id := self.keys.id_of(key):
                yield id

    def is_archived(self, id: str) -> bool:
        return bool(self._client.type(self.keys.stream(id)) == b"string")

    def replace_with_stub(self, stub: Stub) -> bool:
        """Drop the stream, unless it is no longer the one that the stub's file holds."""
        head, packed = bytes.fromhex(stub.head.hash), stub.pack(self._keyring)
        return bool(_lua.run(self._client, "archive", [self.keys.stream(stub.id)], head, packed))

    def append(
        self,
        commit: Commit,
        plan: Plan,
        snapshot: Snapshot | None,
        key: IdempotencyKey | None,
        permit: str | None = None,
    ) -> Appended:
        try:
            return super().append(commit, plan, snapshot, key, permit)
        except ResponseError as error:
            self._stub_behind(error, commit.id)
            return Appended("conflict")

    def tail(self, id: str, known: Snapshot | None, key: IdempotencyKey | None = None) -> Tail:
        try:
            tail = super().tail(id, known, key)
        except ResponseError as error:
            return self._archived_tail(self._stub_behind(error, id), known, key)
        after = tail.base.head.seq if tail.base else 0
        return tail._replace(commits=self._or_archived(tail.commits, id, None, after))

    def last_seq(self, id: str) -> int:
        try:
            return super().last_seq(id)
        except ResponseError as error:
            return self._stub_behind(error, id).head.seq

    def moved_on(self, seqs: Mapping[str, int]) -> set[str]:
        """The histories that do not end at the `seq` given. An archived one cannot have moved."""
        commands = [("XREVRANGE", self.keys.stream(id), "+", "-", "COUNT", 1) for id in seqs]
        moved = set()
        for id, last in zip(seqs, self._client.execute_many(commands, raises=False), strict=True):
            if isinstance(last, Exception):
                if "WRONGTYPE" not in str(last):
                    raise last
            elif not last or last[0][0] != b"%d-0" % seqs[id]:
                moved.add(id)
        return moved

    def commits(self, id: str, until: int, after: int = 0) -> Iterator[Commit]:
        return self._or_archived(super().commits(id, until, after), id, until, after)

    def commits_with(self, id: str, seqs: Sequence[int]) -> list[Commit | None]:
        try:
            return super().commits_with(id, seqs)
        except ResponseError as error:
            stub, wanted = self._stub_behind(error, id), set(seqs)
        commits = self.files.commits(stub, min(max(seqs), stub.head.seq), max(0, min(seqs) - 1))
        found = {n: c for c in commits for n in range(c.first_seq, c.head.seq + 1) if n in wanted}
        return [found.get(seq) for seq in seqs]

    def _or_archived(
        self, stored: Iterable[Commit], id: str, until: int | None, after: int
    ) -> Iterator[Commit]:
        """The history may be archived in the middle of a long read."""
        try:
            for commit in stored:
                yield commit
                after = commit.head.seq
        except ResponseError as error:
            stub = self._stub_behind(error, id)
            yield from self.files.commits(stub, until or stub.head.seq, after)

    def _archived_tail(
        self, stub: Stub, known: Snapshot | None, key: IdempotencyKey | None
    ) -> Tail:
        # Now, and not when it is read: by then a download has answered 200.
        self.files.require(stub)
        id = stub.id
        remembered = key and self.remembered(layout.shard_of(id), key, id)
        if known is None or known.head != stub.head:
            known = self.snapshots.unpack(id, self.snapshots.stored(id))
        now = redis_time(self._client)
        if known is not None and known.head == stub.head:
            return Tail(now, remembered, known, ())
        return Tail(now, remembered, None, self.files.commits(stub, stub.head.seq))

    def _stub_behind(self, error: ResponseError, id: str) -> Stub:
        if "WRONGTYPE" not in str(error) or not self.is_archived(id):
            raise error
        return Stub.unpack(
            self._format, id, self._client.get(self.keys.stream(id)) or b"", self._keyring
        )
