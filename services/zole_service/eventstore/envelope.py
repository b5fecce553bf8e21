"""An event in its envelope, as it is hashed and exported (docs/events.md)."""

import secrets
from collections.abc import Iterable
from hashlib import sha256
from typing import NamedTuple

import orjson

from zole.codec import EncodedEvent, Json, decode_event, encode_event
from zole.events import DealFinished, DealVoided, Event, TableClosed
from zole.instants import Instant, format_instant
from zole.terms import Actor
from zole_service.eventstore.keyring import SigningKey

GENESIS = "0" * 64
SIGNED_EVENTS = (DealFinished, DealVoided, TableClosed)


def canonical(value: object) -> bytes:
    """RFC 8785 for all that events hold: ASCII keys, no floats, and integers that fit a double."""
    return orjson.dumps(value, option=orjson.OPT_SORT_KEYS | orjson.OPT_STRICT_INTEGER)


def digest(value: object) -> str:
    return sha256(canonical(value)).hexdigest()


def signed_message(table: str, seq: int, event_hash: str) -> bytes:
    return f"zole-event-v1\n{table}\n{seq}\n{event_hash}".encode()


class Head(NamedTuple):
    """The end of a history: its last event's number, hash and time."""

    seq: int = 0
    hash: str = GENESIS
    at: Instant = 0


class Content(NamedTuple):
    """What is an event's own. The rest of its envelope follows from its place in the history."""

    type: str
    v: int
    data: Json
    opened: Json | None  # The sealed part: {"salt", "data"}.
    signature: Json | None  # {"key", "value"}

    def event(self) -> Event:
        secret = None if self.opened is None else self.opened["data"]
        return decode_event(EncodedEvent(self.type, self.v, self.data, secret))


class Record(NamedTuple):
    """An event in the chain. `chained` is exactly what `hash` covers."""

    chained: Json
    hash: str
    content: Content

    @property
    def seq(self) -> int:
        return int(self.chained["seq"])

    def line(self, *, unseal: bool) -> Json:
        """The record as a line of an export."""
        line = self.chained | {"hash": self.hash}
        if unseal and self.content.opened is not None:
            line["opened"] = self.content.opened
        if self.content.signature is not None:
            line["signature"] = self.content.signature
        return line


class Commit(NamedTuple):
    """The events of one command. They are stored together or not at all."""

    table: str
    prev: str
    head: Head
    by: Actor
    contents: list[Content]

    @property
    def first_seq(self) -> int:
        return self.head.seq - len(self.contents) + 1

    def events(self) -> list[Event]:
        return [content.event() for content in self.contents]

    def records(self) -> list[Record]:
        records, prev = [], self.prev
        for seq, content in enumerate(self.contents, start=self.first_seq):
            chained = _chained(self.table, seq, self.head.at, self.by, content, prev)
            prev = digest(chained)
            records.append(Record(chained, prev, content))
        return records


def make_commit(
    table: str, after: Head, at: Instant, by: Actor, events: Iterable[Event], key: SigningKey
) -> Commit:
    """Seal the events' hidden parts, chain them to the history, and sign those that end a deal."""
    contents, seq, link = [], after.seq, after.hash
    for event in events:
        seq += 1
        name, version, data, secret = encode_event(event)
        opened = None if secret is None else {"salt": secrets.token_hex(16), "data": secret}
        content = Content(name, version, data, opened, None)
        link = digest(_chained(table, seq, at, by, content, link))
        if isinstance(event, SIGNED_EVENTS):
            value = key.sign(signed_message(table, seq, link))
            content = content._replace(signature={"key": key.id, "value": value})
        contents.append(content)
    return Commit(table, after.hash, Head(seq, link, at), by, contents)


def _chained(table: str, seq: int, at: Instant, by: Actor, content: Content, prev: str) -> Json:
    chained = {
        "table": table,
        "seq": seq,
        "type": content.type,
        "v": content.v,
        "at": format_instant(at),
        "by": {"kind": by.kind, "id": by.id},
        "data": content.data,
        "prev": prev,
    }
    if content.opened is not None:
        chained["sealed"] = digest(content.opened)
    return chained
