"""The operator log: a hash chain of all that operators do, with an index derived from it.

An entry is written before what it tells of. Its `e` is its canonical JSON, `h` the SHA-256 of that,
and `m` a nonce and a MAC.
"""

import getpass
import os
from collections.abc import Callable, Iterator
from hashlib import sha256
from typing import Any, NamedTuple

import orjson

from zole.codec import Json
from zole.instants import Instant, format_instant, parse_instant
from zole.terms import Actor
from zole_service.eventstore.chains import NONCE_BYTES, Entry, append_entry, read_entries
from zole_service.eventstore.effects import Plan
from zole_service.eventstore.envelope import GENESIS, canonical
from zole_service.eventstore.keyring import Keyring
from zole_service.eventstore.keys import shared_keys
from zole_service.eventstore.macs import Mac
from zole_service.http.callers import Caller, PlayerId
from zole_service.http.scopes import ALL_SCOPES
from zole_service.problems import ProblemError
from zole_service.redis import layout
from zole_service.redis.now import Now
from zole_service.redis.protocol import Client
from zole_service.retries import retry
from zole_service.work import count_work

LOG = "zole:{operators}:log"
INDEX = "zole:{operators}:index"
CORRECTION = "correct_balance"
REVERSAL = "reverse_payments"
_KEYS = (LOG, layout.in_shard("operators", "snapshot"), INDEX, *shared_keys("operators"))

_VERSION = 1
_BATCH = 256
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
        topics += [topic(self.action, player) for player in players_paid_by(self)]
        return [f"{name}|{self.seq:015}" for name in topics]


def players_paid_by(entry: LogEntry) -> list[PlayerId]:
    """Those whose chips the entry itself changes, if it is a correction or a reversal."""
    if entry.action == CORRECTION:
        return [entry.details["player"]]
    return list(entry.details["chips_by_player"]) if entry.action == REVERSAL else []


def topic(name: str, value: object) -> str:
    return f"{name}:{value}"


class OperatorLog:
    """Appends to the operator log, and reads it."""

    def __init__(self, client: Client, keyring: Keyring, now: Now) -> None:
        self._client, self._keyring, self._now = client, keyring, now
        self._mac = Mac(keyring, "operator-log", nonce_size=NONCE_BYTES)

    def record(self, actor: Actor, action: str, **details: Any) -> LogEntry:
        """Log it durably, or raise. It can be found by the details `table` and `player`."""
        return self.record_once(actor, action, details, lambda: None)

    def record_once(
        self, actor: Actor, action: str, details: Json, earlier: Callable[[], LogEntry | None]
    ) -> LogEntry:
        """As `record`, unless `earlier` finds the entry. No other can come between the two."""
        given = {name: value for name, value in details.items() if value is not None}

        def attempt() -> LogEntry | None:
            last = self.last()
            return earlier() or self.append(last, self._now(), actor, action, given)

        return retry(attempt, "operator_log")

    def command_line_operator(self) -> Actor:
        """The operator who runs a command, told apart by their account on the machine."""
        try:
            account = getpass.getuser()
        except (KeyError, OSError):
            account = str(os.getuid())
        return Actor("operator", self._keyring.mac("command-line", os.fsencode(account)).hex()[:20])

    def command_line_caller(self) -> Caller:
        """Whoever can run a command has the service's keys, and so every scope."""
        return Caller("operator", self.command_line_operator().id, scopes=ALL_SCOPES)

    def entries(
        self, after: int = 0, table: str | None = None, player: str | None = None
    ) -> Iterator[LogEntry]:
        """The entries after that one, oldest first: all, or those about a table or a player."""
        if table is not None:
            found = self.about(topic("table", table), after)
            return (entry for entry in found if player in (None, entry.details.get("player")))
        return self._all(after) if player is None else self.about(topic("player", player), after)

    def last(self) -> LogEntry | None:
        found = self._client.xrevrange(LOG, count=1)
        return self._first(found) if found else None

    def entry(self, seq: int) -> LogEntry | None:
        found = self._client.xrange(LOG, f"{seq}-0", f"{seq}-0")
        return self._first(found) if found else None

    def append(
        self, last: LogEntry | None, now: Instant, by: Actor, action: str, details: Json
    ) -> LogEntry | None:
        """The new entry, or None if the log no longer ends in `last`."""
        seq, at, prev = (last.seq + 1, max(now, last.at), last.hash) if last else (1, now, GENESIS)
        entry = LogEntry(seq, at, by, action, details, prev)
        text = canonical(entry.chained())
        entry = entry._replace(hash=sha256(text).hexdigest())
        stored = Entry(seq, entry.hash.encode(), self._mac.tag("", text), text)
        expected, plan = prev.encode() if last else b"", Plan(list=entry.index_members())
        appended = append_entry(self._client, _KEYS, expected, stored, plan, body_field=b"e")
        return entry if appended.outcome == "stored" else None

    def _all(self, after: int) -> Iterator[LogEntry]:
        """Each is checked against the one before."""
        prev = None if after else GENESIS
        for entry in map(self._unpack, read_entries(self._client, LOG, after, _BATCH, b"e")):
            if entry.seq != after + 1:
                raise DamagedLogError(after + 1, "is missing")
            if prev not in (None, entry.prev):
                raise DamagedLogError(entry.seq, "does not follow the one before it")
            yield entry
            after, prev = entry.seq, entry.hash

    def about(self, name: str, after: int = 0) -> Iterator[LogEntry]:
        """The entries on one `topic`, oldest first."""
        start, stop = f"({name}|{after:015}", f"({name}}}"
        while members := self._client.zrange(INDEX, start, stop, bylex=True, offset=0, num=_BATCH):
            numbers = [int(member.rpartition(b"|")[2]) for member in members]
            pipeline = self._client.pipeline(transaction=False)
            for seq in numbers:
                pipeline.xrange(LOG, f"{seq}-0", f"{seq}-0")
            for member, seq, found in zip(members, numbers, pipeline.execute(), strict=True):
                if not found:
                    raise DamagedLogError(seq, "is missing")
                entry = self._first(found)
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

    def _first(self, found: list[tuple[bytes, dict[bytes, bytes]]]) -> LogEntry:
        return self._unpack(Entry.from_reply(*found[0], b"e"))

    def _unpack(self, entry: Entry) -> LogEntry:
        count_work(1)
        seq, head, mac, text = entry
        digest = sha256(text).hexdigest()
        if not self._mac.is_genuine(mac, "", text) or head != digest.encode():
            raise DamagedLogError(seq, "fails authentication")
        stored = orjson.loads(text)
        if stored["v"] != _VERSION:
            raise DamagedLogError(seq, "was written by a later release")
        if seq != stored["seq"]:
            raise DamagedLogError(seq, "is out of its place")
        at, by = parse_instant(stored["at"]), Actor(**stored["by"])
        return LogEntry(seq, at, by, stored["action"], stored["details"], stored["prev"], digest)
