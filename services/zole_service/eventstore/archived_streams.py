"""Streams, wherever they are kept.

An archived table leaves a short string under its stream's own key. So its id can never be used
again, and a live table pays nothing: only a read that Redis refuses as WRONGTYPE looks further.
"""

from collections.abc import Iterable, Iterator

from redis import ResponseError

from zole_service.eventstore.archive_files import ArchiveFiles, Stub
from zole_service.eventstore.effects import Plan
from zole_service.eventstore.envelope import Commit
from zole_service.eventstore.idempotency import Request
from zole_service.eventstore.keyring import Keyring
from zole_service.eventstore.snapshots import Snapshot, unpack_snapshot
from zole_service.eventstore.streams import Appended, Streams, Tail
from zole_service.redis import layout
from zole_service.redis.connection import Client, redis_time
from zole_service.redis.scripts import Scripts
from zole_service.settings import Settings

_lua = Scripts(__file__)

STREAM_KEYS = "zole:{*}:events:*"


class ArchivedStreams(Streams):
    def __init__(self, client: Client, keyring: Keyring, settings: Settings) -> None:
        super().__init__(client, keyring)
        self.files = ArchiveFiles.of(settings)

    def table_ids(self) -> Iterator[str]:
        """Every table once, stored or archived, in no order. It relies on no index."""
        # SCAN may repeat a key. One shard at a time would bound this set, at 32 times the work.
        seen: set[str] = set()
        for key in self._client.scan_iter(match=STREAM_KEYS, count=1000):
            name = key.decode(errors="replace")
            table = name.rpartition(":")[2]
            if layout.is_id(table) and name == layout.stream(table) and table not in seen:
                seen.add(table)
                yield table

    def is_archived(self, table: str) -> bool:
        return bool(self._client.type(layout.stream(table)) == b"string")

    def replace_with_stub(self, stub: Stub) -> bool:
        """Drop the stream, unless it is no longer the one that the stub's file holds."""
        head, packed = bytes.fromhex(stub.head.hash), stub.pack(self._keyring)
        return bool(_lua.run(self._client, "archive", [layout.stream(stub.table)], head, packed))

    def append(
        self, commit: Commit, plan: Plan, snapshot: Snapshot | None, request: Request | None
    ) -> Appended:
        try:
            return super().append(commit, plan, snapshot, request)
        except ResponseError as error:
            self._stub_behind(error, commit.table)
            return Appended("conflict")

    def tail(self, table: str, known: Snapshot | None, request: Request | None = None) -> Tail:
        try:
            tail = super().tail(table, known, request)
        except ResponseError as error:
            return self._archived_tail(self._stub_behind(error, table), known, request)
        after = tail.base.head.seq if tail.base else 0
        return tail._replace(commits=self._or_archived(tail.commits, table, None, after))

    def commits(self, table: str, until: int, after: int = 0) -> Iterator[Commit]:
        return self._or_archived(super().commits(table, until, after), table, until, after)

    def _or_archived(
        self, stored: Iterable[Commit], table: str, until: int | None, after: int
    ) -> Iterator[Commit]:
        """The table may be archived in the middle of a long read."""
        try:
            for commit in stored:
                yield commit
                after = commit.head.seq
        except ResponseError as error:
            stub = self._stub_behind(error, table)
            yield from self.files.commits(stub, until or stub.head.seq, after)

    def _archived_tail(self, stub: Stub, known: Snapshot | None, request: Request | None) -> Tail:
        # Now, and not when it is read: by then a download has answered 200.
        self.files.require(stub)
        table, remembered = stub.table, None
        if request:
            newer, older = layout.requests(layout.shard_of(table), table)
            remembered = self._client.hget(newer, request.key)
            remembered = remembered or self._client.hget(older, request.key)
        if known is None or known.head != stub.head:
            packed = self._client.hget(layout.snapshot(table), "state")
            known = unpack_snapshot(table, packed or b"", self._keyring)
        now = redis_time(self._client)
        if known is not None and known.head == stub.head:
            return Tail(now, remembered, known, ())
        return Tail(now, remembered, None, self.files.commits(stub, stub.head.seq))

    def _stub_behind(self, error: ResponseError, table: str) -> Stub:
        if "WRONGTYPE" not in str(error) or not self.is_archived(table):
            raise error
        return Stub.unpack(table, self._client.get(layout.stream(table)), self._keyring)
