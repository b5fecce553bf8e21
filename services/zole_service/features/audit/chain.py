"""One line's own checks: its form, its hash, its link to the line before, and its sealed part."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple, get_args

import orjson

from zole.codec import EVENT_TYPES, TABLE_CODEC, EncodedEvent, Json, decode_event
from zole.errors import InvalidError
from zole.events import EntropyAdded, Event, SeedCommitted, TurnStarted
from zole.instants import Instant, parse_instant
from zole.shuffle import Seed
from zole.terms import Actor, ActorKind
from zole_service.eventstore.envelope import Content, EventFormat, Head, canonical, digest
from zole_service.features.audit.reading import Line, as_first_written
from zole_service.features.audit.reports import UnsoundError
from zole_service.features.tables.event_format import TABLE_EVENTS

TABLE_ID = re.compile(r"[0-9a-f]{20}")
_MINUTE = re.compile(r"\d{4}-\d\d-\d\dT(?:[01]\d|2[0-3]):\d\d:", re.ASCII)
_SECONDS = {f"{second:02}.": second * 1000 for second in range(60)}
_MILLISECONDS = {f"{part:03}Z": part for part in range(1000)}
_ENVELOPE = frozenset({"seq", "type", "v", "at", "by", "data", "prev", "hash"})
_OPTIONAL = frozenset({"sealed", "opened", "signature"})
_ACTOR_KINDS = get_args(ActorKind)
# A named tuple's own constructor is a Python call, and every event needs three.
_new = tuple.__new__
_same_actor = lru_cache(maxsize=16)(Actor)


class Link(NamedTuple):
    """An event that has passed. If it is `withheld`, its sealed fields are empty."""

    head: Head
    by: Actor
    event: Any
    content: Content
    withheld: bool


class LinkFormat(NamedTuple):
    """How the lines of one kind of history are read. `read` gets the content and `sealed`."""

    kind: str
    required: frozenset[str]
    signed: tuple[type, ...]
    read: Callable[[Content, Any], Any]

    @classmethod
    def of(cls, events: EventFormat, read: Callable[[Content, Any], Any]) -> "LinkFormat":
        return cls(events.kind, _ENVELOPE | {events.kind}, events.signed, read)


class _FlawError(Exception):
    pass


def check_link(line: Line, id: str, after: Head, format: LinkFormat | None = None) -> Link:
    """With no `format`, the line is a table's."""
    format = format or _TABLE_LINKS
    try:
        return _link(line, id, after, format)
    except (_FlawError, InvalidError) as error:
        with suppress(_FlawError, InvalidError, orjson.JSONEncodeError, RecursionError):
            return _link(line._replace(event=as_first_written(line.event)), id, after, format)
        raise UnsoundError(after.seq + 1, str(error).rstrip(".")) from None
    except orjson.JSONEncodeError:
        raise UnsoundError(after.seq + 1, "it holds a number too large for an event") from None


def _link(line: Line, id: str, after: Head, format: LinkFormat) -> Link:
    kind, required, signed, read = format
    if line.flaw:
        raise _FlawError(line.flaw)
    chained = line.event.copy()
    if chained.keys() != required:
        _check_fields(chained, required)
    claimed = chained.pop("hash")
    opened, signature = chained.pop("opened", None), chained.pop("signature", None)
    seq = chained["seq"]
    if chained[kind] != id or seq != after.seq + 1 or type(seq) is not int or seq == 1:
        _check_place(chained, kind, id, after)
    at = _instant(chained["at"])
    if digest(chained) != claimed:
        raise _FlawError("its hash does not match its content, so the event was altered")
    if chained["prev"] != after.hash:
        raise _FlawError("its prev is not the hash of the event before it")
    if at < after.at:
        raise _FlawError("its time is earlier than that of the event before it")

    name, version, data = chained["type"], chained["v"], chained["data"]
    if type(name) is not str or type(version) is not int or type(data) is not dict:
        raise _FlawError("its type, v or data is malformed")
    content = _new(Content, (name, version, data, opened, signature))
    event = read(content, chained.get("sealed"))
    if signature is not None or isinstance(event, signed):
        _check_signature_form(isinstance(event, signed), signature)
    withheld = opened is None and bool(event.sealed)
    head = _new(Head, (seq, claimed, at))
    return _new(Link, (head, _actor(chained["by"]), event, content, withheld))


def _check_fields(line: Json, required: frozenset[str]) -> None:
    if missing := required - line.keys():
        raise _FlawError(f"it lacks the field {min(missing)}")
    if unknown := line.keys() - required - _OPTIONAL:
        raise _FlawError(f"it has the unknown field {min(unknown)!r:.40}")
    if empty := [name for name, value in line.items() if value is None]:
        raise _FlawError(f"its {empty[0]} is null")


def _check_place(chained: Json, kind: str, id: str, after: Head) -> None:
    if chained[kind] != id or not (after.seq or TABLE_ID.fullmatch(id)):
        raise _FlawError(f"the line in its place is of another {kind}, {chained[kind]!r:.40}")
    if type(chained["seq"]) is not int:
        raise _FlawError(f"its seq, {chained['seq']!r:.20}, is not written as a plain integer")
    if chained["seq"] != after.seq + 1:
        raise _FlawError(
            f"the line in its place has seq {chained['seq']!r:.20}, "
            "so events were removed, added or reordered"
        )


def _instant(text: Any) -> Instant:
    """Stricter and quicker than `parse_instant`: only the form that the service writes passes."""
    try:
        return _minute(text[:17]) + _SECONDS[text[17:20]] + _MILLISECONDS[text[20:]]
    except (TypeError, LookupError, ValueError):
        wanted = "is not written as 2027-01-05T18:00:02.120Z is"
        raise _FlawError(f"the time {text!r:.40} {wanted}") from None


@lru_cache(maxsize=64)
def _minute(text: str) -> Instant:
    if not _MINUTE.fullmatch(text):
        raise ValueError(text)
    return parse_instant(f"{text}00Z")


def _actor(by: Any) -> Actor:
    if type(by) is dict and len(by) == 2 and by.get("kind") in _ACTOR_KINDS:
        name = by.get("id", 0)
        if type(name) is str or (name is None and by["kind"] != "player"):
            return _same_actor(by["kind"], name)
    raise _FlawError(f"its by is malformed: {by!r:.80}")


def _event(content: Content, sealed: Any) -> Event:
    name, version, data, opened, _ = content
    kind = EVENT_TYPES.get(name)
    if kind is None or not kind.sealed:
        if kind and (sealed is not None or opened is not None):
            raise _FlawError(f"{name} has no sealed part")
        turn = _turn_started(data) if kind is TurnStarted and version == kind.version else None
        return turn or _public_event(name, version, canonical(data))
    if not _is_hex(sealed, 64):
        raise _FlawError(f"{name} lacks the digest of its sealed part")
    event = decode_event(EncodedEvent(name, version, data, open_secret(opened, sealed)))
    if isinstance(event, SeedCommitted):
        _check_seed(event, opened is not None)
    return event


_TABLE_LINKS = LinkFormat.of(TABLE_EVENTS, _event)


def _turn_started(data: Json) -> TurnStarted | None:
    """A third of all events, and no two alike, so they are read here without the general codec."""
    number, seat, deadline = data.get("number"), data.get("seat"), data.get("deadline", 0)
    if len(data) != 3 or type(number) is not int or type(seat) is not int or deadline == 0:
        return None
    return TurnStarted(number, seat, None if deadline is None else _instant(deadline))


# Most other events are one of a few hundred: a seat and a card, a winner and points.
@lru_cache(maxsize=2048)
def _public_event(name: str, version: int, spelled: bytes) -> Event:
    data = orjson.loads(spelled)
    latest = TABLE_CODEC.upcast(EncodedEvent(name, version, data, None))
    event = decode_event(latest)
    try:
        respelled = TABLE_CODEC.encode(event)
    except OverflowError:
        respelled = None
    if respelled != latest:
        raise _FlawError("a time in its data is not written as 2027-01-05T18:00:02.120Z is")
    if isinstance(event, EntropyAdded) and not _is_hex(event.digest, 64):
        raise _FlawError("its digest is not 64 hex digits")
    return event


def open_secret(opened: Any, sealed: str) -> Json | None:
    if opened is None:
        return None
    if digest(opened) != sealed:
        raise _FlawError("its opened part is not the one that was sealed")
    match opened:
        case {"salt": salt, "data": dict(secret), **rest} if _is_hex(salt, 32) and not rest:
            return secret
    raise _FlawError("its opened part is malformed")


def _check_seed(event: SeedCommitted, opened: bool) -> None:
    if not _is_hex(event.commitment, 64) or (opened and not _is_hex(event.seed, 64)):
        raise _FlawError("its seed or its commitment is not 64 hex digits")
    if opened and Seed.of(bytes.fromhex(event.seed)).commitment != event.commitment:
        raise _FlawError(f"the seed of deal {event.deal} does not match its commitment")


def _check_signature_form(is_due: bool, signature: Any) -> None:
    if not is_due:
        raise _FlawError("it carries a signature, which no event of its type does")
    match signature:
        case None:
            raise _FlawError("its signature is missing")
        case {"key": key, "value": value, **rest} if not rest:
            if _is_hex(key, 16) and _is_hex(value, 128):
                return
    raise _FlawError("its signature is malformed")


def _is_hex(value: Any, digits: int) -> bool:
    return type(value) is str and len(value) == digits and not value.strip("0123456789abcdef")
