"""The operator log: one stream of chained, authenticated entries, and an index derived from it.

An entry's `e` is its canonical JSON, `h` the SHA-256 of that, and `m` a nonce and a MAC.
"""

import hmac
import secrets
from collections.abc import Iterator
from hashlib import sha256
from typing import NamedTuple

import orjson

from zole.codec import Json
from zole.instants import Instant, format_instant, parse_instant
from zole.terms import Actor
from zole_service.eventstore.envelope import GENESIS, canonical
from zole_service.eventstore.keyring import Keyring
from zole_service.problems import ProblemError
from zole_service.redis.connection import Client
from zole_service.redis.scripts import Scripts

_lua = Scripts(__file__)

LOG = "zole:{operators}:log"
INDEX = "zole:{operators}:index"
CORRECTION = "correct_balance"

_VERSION = 1
_BATCH = 256
_NONCE_BYTES = 6
# The details by which entries can be found. `of` is the entry that an outcome belongs to.
_INDEXED = ("table", "player", "request", "of")


class DamagedLogError(ProblemError):
    def __init__(self, seq: int, finding: str) -> None:
        detail = f"Entry {seq} of the operator log {finding}."
        super().__init__(500, "operator_log_damaged", detail)
        self.seq = seq


class LogEntry(NamedTuple):
    seq: int
    at: Instant
    by: Actor
    action: str
    details: Json
    prev: str
    hash: str = ""

    def chained(self) -> Json:
        """Exactly what `hash` covers."""
        return {
            "v": _VERSION,
            "seq": self.seq,
            "at": format_instant(self.at),
            "by": self.by._asdict(),
            "action": self.action,
            "details": self.details,
            "prev": self.prev,
        }

    def line(self) -> Json:
        return self.chained() | {"hash": self.hash}

    def index_members(self) -> list[str]:
        topics = [topic(name, self.details[name]) for name in _INDEXED if self.details.get(name)]
        if self.action == CORRECTION:
            topics.append(topic(CORRECTION, self.details["player"]))
        return [f"{name}|{self.seq:015}" for name in topics]


def topic(name: str, value: object) -> str:
    return f"{name}:{value}"


class OperatorLog:
    def __init__(self, client: Client, keyring: Keyring) -> None:
        self._client = client
        self._keyring = keyring

    def last(self) -> LogEntry | None:
        found = self._client.xrevrange(LOG, count=1)
        return self._unpack(*found[0]) if found else None

    def entry(self, seq: int) -> LogEntry | None:
        found = self._client.xrange(LOG, f"{seq}-0", f"{seq}-0")
        return self._unpack(*found[0]) if found else None

    def append(
        self, last: LogEntry | None, now: Instant, by: Actor, action: str, details: Json
    ) -> LogEntry | None:
        """The new entry, or None if the log no longer ends in `last`."""
        seq, at, prev = (last.seq + 1, max(now, last.at), last.hash) if last else (1, now, GENESIS)
        entry = LogEntry(seq, at, by, action, details, prev)
        text = canonical(entry.chained())
        entry = entry._replace(hash=sha256(text).hexdigest())
        seal = self._seal(secrets.token_bytes(_NONCE_BYTES), text)
        arguments = (prev if last else "", seq, entry.hash, seal, text, *entry.index_members())
        stored = _lua.run(self._client, "append_operator_log", (LOG, INDEX), *arguments)
        return entry if stored else None

    def entries(self, after: int = 0) -> Iterator[LogEntry]:
        """Every entry after that one, each checked against the one before."""
        prev = None if after else GENESIS
        while found := self._client.xrange(LOG, f"({after}-0", "+", count=_BATCH):
            for stored in found:
                entry = self._unpack(*stored)
                if entry.seq != after + 1:
                    raise DamagedLogError(after + 1, "is missing")
                if prev not in (None, entry.prev):
                    raise DamagedLogError(entry.seq, "does not follow the one before it")
                yield entry
                after, prev = entry.seq, entry.hash

    def about(self, name: str, after: int = 0) -> Iterator[LogEntry]:
        """The entries on one `topic`, oldest first."""
        start, stop = f"({name}|{after:015}", f"({name}}}"
        while members := self._client.zrangebylex(INDEX, start, stop, 0, _BATCH):
            numbers = [int(member.rpartition(b"|")[2]) for member in members]
            pipeline = self._client.pipeline(transaction=False)
            for seq in numbers:
                pipeline.xrange(LOG, f"{seq}-0", f"{seq}-0")
            for member, seq, found in zip(members, numbers, pipeline.execute(), strict=True):
                if not found:
                    raise DamagedLogError(seq, "is missing")
                entry = self._unpack(*found[0])
                if member.decode(errors="replace") not in entry.index_members():
                    raise DamagedLogError(seq, "is indexed where it does not belong")
                yield entry
            if len(members) < _BATCH:
                return
            start = f"({members[-1].decode()}"

    def is_indexed(self, entry: LogEntry) -> bool:
        members = entry.index_members()
        return not members or None not in self._client.zmscore(INDEX, members)

    def index_size(self) -> int:
        return int(self._client.zcard(INDEX))

    def index_members(self) -> Iterator[bytes]:
        return (member for member, _ in self._client.zscan_iter(INDEX, count=_BATCH))

    def unindex(self, member: bytes) -> None:
        self._client.zrem(INDEX, member)

    def index(self, entry: LogEntry) -> None:
        if members := entry.index_members():
            self._client.zadd(INDEX, dict.fromkeys(members, 0))

    def _unpack(self, entry_id: bytes, fields: dict[bytes, bytes]) -> LogEntry:
        seq = int(entry_id.partition(b"-")[0])
        text, seal = fields.get(b"e", b""), fields.get(b"m", b"")
        digest = sha256(text).hexdigest()
        sealed = hmac.compare_digest(seal, self._seal(seal[:_NONCE_BYTES], text))
        if not sealed or fields.get(b"h") != digest.encode():
            raise DamagedLogError(seq, "fails authentication")
        stored = orjson.loads(text)
        if stored["v"] != _VERSION:
            raise DamagedLogError(seq, "was written by a later release")
        if entry_id != b"%d-0" % stored["seq"]:
            raise DamagedLogError(seq, "is out of its place")
        at, by = parse_instant(stored["at"]), Actor(**stored["by"])
        return LogEntry(seq, at, by, stored["action"], stored["details"], stored["prev"], digest)

    def _seal(self, nonce: bytes, text: bytes) -> bytes:
        return nonce + self._keyring.mac("operator-log", nonce + text)[:16]
