"""What API processes share in order to seat people. All of it expires, and none is history."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from redis.exceptions import LockError

from zole_service.eventstore.idempotency import Request
from zole_service.problems import ProblemError
from zole_service.redis import layout
from zole_service.redis.connection import Client
from zole_service.redis.scripts import Scripts

_lua = Scripts(__file__)

# Only needed until the table is on the index.
_GATHERING_MS = 60_000
_REQUEST_SECONDS = 2 * 86_400
_LOCK_SECONDS = 5


class Attempt(NamedTuple):
    """Where a quick-match request was last headed. `remembered` is for `Request.recall`."""

    accepted: bool
    table: str
    remembered: bytes


class Matches:
    def __init__(self, client: Client) -> None:
        self._client = client

    def gathering(self, kind: str, spent: str | None) -> str:
        """The id, the same for everyone, of the next table of a kind. It may not exist yet."""
        arguments = spent or "", layout.new_id(), _GATHERING_MS
        found = _lua.run(self._client, "next_match", [f"zole:gathering:{kind}"], *arguments)
        return str(found.decode())

    def note_attempt(self, request: Request, table_id: str, *, accepted: bool) -> None:
        value = b"%d%b%b" % (accepted, request.fingerprint, table_id.encode())
        self._client.set(_attempt_key(request), value, ex=_REQUEST_SECONDS)

    def last_attempt(self, request: Request) -> Attempt | None:
        if (value := self._client.get(_attempt_key(request))) is None:
            return None
        table = value[1 + len(request.fingerprint) :].decode(errors="replace")
        return Attempt(value[:1] == b"1", table, value[1:])

    @contextmanager
    def one_at_a_time(self, player: str) -> Iterator[None]:
        """A player's requests to sit down take turns, as their tables are in different slots."""
        lock = self._client.lock(f"zole:sitting:{player}", timeout=_LOCK_SECONDS, sleep=0.01)
        # Longer than the lock lasts, in case its holder has died.
        if not lock.acquire(blocking_timeout=_LOCK_SECONDS + 1):
            detail = "You are sitting down at several tables at once. Try again."
            raise ProblemError(503, "player_busy", detail, headers={"Retry-After": "1"})
        try:
            yield
        finally:
            with suppress(LockError):
                lock.release()


def _attempt_key(request: Request) -> str:
    return f"zole:match-request:{request.key.hex()}"
