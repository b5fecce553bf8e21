"""An event in its envelope, as it is hashed and exported (docs/contributors/events.md)."""

import secrets
from collections.abc import Callable, Collection, Iterable, Iterator
from hashlib import sha256
from typing import Any, NamedTuple

import orjson

from zole.codec import EncodedEvent, Json
from zole.instants import Instant, format_instant
from zole.terms import Actor
from zole_service.eventstore.errors import DamagedHistoryError
from zole_service.eventstore.keyring import SigningKey

GENESIS = "0" * 64


def canonical(value: object) -> bytes:
    """RFC 8785 for all that events hold: ASCII keys, no floats, and integers that fit a double."""
    return orjson.dumps(value, option=orjson.OPT_SORT_KEYS | orjson.OPT_STRICT_INTEGER)


def digest(value: object) -> str:
    return sha256(canonical(value)).hexdigest()


def signed_message(id: str, seq: int, event_hash: str) -> bytes:
    return f"zole-event-v1\n{id}\n{seq}\n{event_hash}".encode()


class EventFormat(NamedTuple):
    """How one kind of aggregate's events are written.

    `kind` names the envelope's field that holds the id. The `signed` events get a signature.
    `reshape` turns the usual envelope into this kind's own, which is then what is hashed.
    """

    kind: str
    encode: Callable[[Any], EncodedEvent]
    decode: Callable[[EncodedEvent], Any]
    signed: tuple[type, ...] = ()
    reshape: Callable[[Json], Json] | None = None

    def read(self, id: str, seq: int, content: "Content") -> Any:
        """The event, upcast to its current version."""
        secret = None if content.opened is None else content.opened["data"]
        try:
            return self.decode(EncodedEvent(content.type, content.v, content.data, secret))
        except ValueError as error:
            # The error's own words could name a hidden card.
            finding = (
                f"this release cannot read its {content.type}, which a later one may have written"
            )
            raise DamagedHistoryError(self.kind, id, seq, finding) from error


class History(NamedTuple):
    """Names one aggregate."""

    kind: str
    id: str

    def __str__(self) -> str:
        return f"{self.kind.replace('_', ' ')} {self.id}"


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


class Record(NamedTuple):
    """An event in the chain. `chained` is exactly what `hash` covers."""

    chained: Json
    hash: str
    content: Content
    format: EventFormat
    id: str

    def event(self) -> Any:
        return self.format.read(self.id, self.seq, self.content)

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

    format: EventFormat
    id: str
    prev: str
    head: Head
    by: Actor
    contents: list[Content]

    @property
    def first_seq(self) -> int:
        return self.head.seq - len(self.contents) + 1

    def events(self, types: Collection[str] | None = None) -> Iterator[tuple[int, Any]]:
        """Each event with its `seq`. With `types`, the others are not even decoded."""
        for seq, content in enumerate(self.contents, start=self.first_seq):
            if types is None or content.type in types:
                yield seq, self.format.read(self.id, seq, content)

    def event(self, seq: int) -> Any:
        return self.format.read(self.id, seq, self.contents[seq - self.first_seq])

    @property
    def types(self) -> list[str]:
        return [content.type for content in self.contents]

    def records(self) -> list[Record]:
        records, prev = [], self.prev
        for seq, content in enumerate(self.contents, start=self.first_seq):
            chained = _chained(self.format, self.id, seq, self.head.at, self.by, content, prev)
            prev = digest(chained)
            records.append(Record(chained, prev, content, self.format, self.id))
        return records


def make_commit(
    format: EventFormat,
    id: str,
    after: Head,
    at: Instant,
    by: Actor,
    events: Iterable[Any],
    key: SigningKey,
) -> Commit:
    """Seal the events' hidden parts, chain them to the history, and sign those that need it."""
    contents, seq, link = [], after.seq, after.hash
    for event in events:
        seq += 1
        name, version, data, secret = format.encode(event)
        opened = None if secret is None else {"salt": secrets.token_hex(16), "data": secret}
        content = Content(name, version, data, opened, None)
        link = digest(_chained(format, id, seq, at, by, content, link))
        if isinstance(event, format.signed):
            value = key.sign(signed_message(id, seq, link))
            content = content._replace(signature={"key": key.id, "value": value})
        contents.append(content)
    return Commit(format, id, after.hash, Head(seq, link, at), by, contents)


def _chained(
    format: EventFormat, id: str, seq: int, at: Instant, by: Actor, content: Content, prev: str
) -> Json:
    chained = {
        format.kind: id,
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
    return format.reshape(chained) if format.reshape else chained
