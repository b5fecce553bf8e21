"""Events as they are stored: a type, a version and JSON data. `Codec` serves any aggregate."""

import re
from collections.abc import Iterable
from dataclasses import fields
from typing import Any, Generic, NamedTuple, TypeVar

from zole import events
from zole.errors import UnreadableError
from zole.events import Event
from zole.records import Json, field_types, from_json, read_exactly, to_json
from zole.upcasters import TABLE_UPCASTERS, Upcaster

__all__ = [
    "EVENT_TYPES",
    "TABLE_CODEC",
    "Codec",
    "EncodedEvent",
    "Json",
    "Upcaster",
    "decode_event",
    "encode_event",
    "field_types",
    "from_json",
    "to_json",
]

_E = TypeVar("_E")
# What reading, or an upcaster, raises on data of the wrong shape.
_MALFORMED = (ValueError, OverflowError, LookupError, TypeError, AttributeError)


class EncodedEvent(NamedTuple):
    """An event as JSON values: its public `data`, and its sealed fields as `secret`."""

    type: str
    version: int
    data: Json
    secret: Json | None


class _Format(NamedTuple):
    name: str
    version: int
    sealed: Json  # Each sealed field, with the value that stands in for it while it is withheld.


class Codec(Generic[_E]):
    """Encodes and decodes one aggregate's events, and reads their old versions as the latest.

    An event is a dataclass whose fields `zole.records` can convert. Its type is its class name in
    snake case. It may set the class variables `version` (else 1) and `sealed` (else none).

    >>> from dataclasses import dataclass
    >>> @dataclass
    ... class ChipsHeld:
    ...     version = 2
    ...     chips: int
    ...     table: str | None
    >>> codec = Codec([ChipsHeld], [Upcaster("chips_held", 1, lambda old: old | {"table": None})])
    >>> codec.decode(EncodedEvent("chips_held", 1, {"chips": 5}, None))
    ChipsHeld(chips=5, table=None)
    """

    def __init__(
        self, event_classes: Iterable[type[_E]], upcasters: Iterable[Upcaster] = ()
    ) -> None:
        self._formats = {kind: _format_of(kind) for kind in event_classes}
        self._upcasters = {(step.type, step.from_version): step for step in upcasters}
        self.types = {form.name: kind for kind, form in self._formats.items()}
        needed = {(f.name, old) for f in self._formats.values() for old in range(1, f.version)}
        if odd := needed ^ self._upcasters.keys():
            raise TypeError(f"each old version needs an upcaster, and no other: see {sorted(odd)}")

    def encode(self, event: _E) -> EncodedEvent:
        """The event in its latest version."""
        name, version, sealed = self._formats[type(event)]
        data = to_json(event)
        secret = {field: data.pop(field) for field in sealed} if sealed else None
        return EncodedEvent(name, version, data, secret)

    def decode(self, encoded: EncodedEvent) -> _E:
        """The event itself, or `UnreadableError`. With no `secret`, its sealed fields are empty."""
        name, _, data, secret = self.upcast(encoded)
        kind = self.types[name]
        try:
            if (sealed := self._formats[kind].sealed) or secret is not None:
                data = _unsealed(sealed, data, secret)
            return read_exactly(kind, data)
        except _MALFORMED as error:
            raise _malformed(name, error) from None

    def upcast(self, encoded: EncodedEvent) -> EncodedEvent:
        """A stored event in its latest version. Hashes cover the stored one, never this."""
        name, version, data, secret = encoded
        kind = self.types.get(name)
        if kind is not None and version == self._formats[kind].version:
            return encoded
        if (name, version) not in self._upcasters:
            raise UnreadableError.because(
                "unknown_event",
                f"{name!r:.60} version {version!r:.20} is not an event that this release knows",
            )
        step = self._upcasters[name, version]
        try:
            newer = step.up(data)
        except _MALFORMED as error:
            raise _malformed(name, error) from None
        return self.upcast(EncodedEvent(name, version + 1, newer, secret))


def _format_of(kind: Any) -> _Format:
    name = re.sub(r"(?<!^)(?=[A-Z])", "_", kind.__name__).lower()
    defaults = {field.name: field.default for field in fields(kind)}
    sealed: Json = {
        field: [] if defaults[field] == () else defaults[field]
        for field in getattr(kind, "sealed", ())
    }
    return _Format(name, getattr(kind, "version", 1), sealed)


def _unsealed(sealed: Json, data: Json, secret: Json | None) -> Json:
    secret = sealed if secret is None else secret
    if secret.keys() != sealed.keys() or not secret.keys().isdisjoint(data):
        raise ValueError(f"exactly these fields must be sealed: {', '.join(sealed) or 'none'}")
    return data | secret


def _malformed(name: str, error: Exception) -> UnreadableError:
    return UnreadableError.because("malformed_event", f"{name} is malformed: {error}")


TABLE_CODEC: Codec[Event] = Codec(
    (
        kind
        for kind in vars(events).values()
        if isinstance(kind, type) and issubclass(kind, Event) and kind is not Event
    ),
    TABLE_UPCASTERS,
)
EVENT_TYPES = TABLE_CODEC.types
encode_event = TABLE_CODEC.encode
decode_event = TABLE_CODEC.decode
