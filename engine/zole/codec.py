"""Events and state as JSON and back, driven by their annotations. Reading is strict."""

import re
from collections.abc import Callable
from types import NoneType
from typing import Any, Literal, NamedTuple, TypeAlias, TypeVar, get_args, get_origin
from typing import get_type_hints as _get_type_hints

from zole import events
from zole.errors import InvalidError
from zole.events import Event
from zole.instants import Instant, format_instant, parse_instant

Json: TypeAlias = dict[str, Any]
_T = TypeVar("_T")

EVENT_TYPES: dict[str, type[Event]] = {
    re.sub(r"(?<!^)(?=[A-Z])", "_", name).lower(): kind
    for name, kind in vars(events).items()
    if isinstance(kind, type) and issubclass(kind, Event) and kind is not Event
}
_TYPE_NAMES = {kind: name for name, kind in EVENT_TYPES.items()}


class EncodedEvent(NamedTuple):
    """An event as JSON values: its public `data`, and its sealed fields as `secret`."""

    type: str
    version: int
    data: Json
    secret: Json | None


def encode_event(event: Event) -> EncodedEvent:
    kind = type(event)
    data = _converter(kind).write(event)
    secret = {name: data.pop(name) for name in kind.sealed} if kind.sealed else None
    return EncodedEvent(_TYPE_NAMES[kind], kind.version, data, secret)


def decode_event(encoded: EncodedEvent) -> Event:
    """The event itself. With no `secret`, its sealed fields are empty."""
    name, version, data, secret = encoded
    kind = EVENT_TYPES.get(name)
    if kind is None or version != kind.version:
        raise InvalidError(
            "unknown_event",
            f"{name!r} version {version!r} is not an event that this release knows.",
        )
    try:
        if kind.sealed or secret is not None:
            data = _unsealed(kind, data, secret)
        event: Event = _converter(kind).read(data)
    except (ValueError, OverflowError) as error:
        raise InvalidError("malformed_event", f"{name} is malformed: {error}.") from None
    return event


def to_json(value: object) -> Any:
    """One of the engine's records, such as `Rules` or a whole `Table`, as JSON values."""
    return _converter(type(value)).write(value)


def from_json(kind: type[_T], value: Any) -> _T:
    """The reverse of `to_json`. Raises ValueError for anything of another shape."""
    record: _T = _converter(kind).read(value)
    return record


def field_types(kind: type) -> dict[str, Any]:
    """The fields of a dataclass or a named tuple, in order, with their annotations."""
    hints = _get_type_hints(kind, include_extras=True)
    return {name: hints[name] for name in kind.__match_args__}  # type: ignore[attr-defined]


def _unsealed(kind: type[Event], data: Json, secret: Json | None) -> Json:
    if secret is None:
        secret = {name: "" if name == "seed" else [] for name in kind.sealed}
    if set(secret) != set(kind.sealed) or not secret.keys().isdisjoint(data):
        raise ValueError(f"exactly these fields must be sealed: {', '.join(kind.sealed) or 'none'}")
    return data | secret


class _Converter(NamedTuple):
    write: Callable[[Any], Any]
    read: Callable[[Any], Any]


def _same(value: Any) -> Any:
    return value


_CONVERTERS: dict[Any, _Converter] = {}


def _converter(hint: Any) -> _Converter:
    return _CONVERTERS.get(hint) or _CONVERTERS.setdefault(hint, _make_converter(hint))


def _make_converter(hint: Any) -> _Converter:
    origin, arguments = get_origin(hint), get_args(hint)
    if hint == Instant:
        return _Converter(format_instant, _read_instant)
    if hint in (int, str, bool):
        return _Converter(_same, lambda value: _of_type(hint, value))
    if origin is Literal:
        return _Converter(_same, lambda value: _one_of(arguments, value))
    if origin is tuple:
        return _sequence(_converter(arguments[0]))
    if NoneType in arguments:
        return _optional(_converter(next(a for a in arguments if a is not NoneType)))
    return _record(hint)


def _of_type(kind: type, value: Any) -> Any:
    if type(value) is not kind:
        raise ValueError(f"expected {kind.__name__}, found {value!r:.40}")
    return value


def _one_of(choices: tuple[Any, ...], value: Any) -> Any:
    if _of_type(type(choices[0]), value) not in choices:
        raise ValueError(f"{value!r:.40} is not one of {choices}")
    return value


def _read_instant(value: Any) -> Instant:
    return parse_instant(_of_type(str, value))


def _sequence(item: _Converter) -> _Converter:
    write, read = item
    return _Converter(
        list if write is _same else lambda values: [write(value) for value in values],
        lambda values: tuple([read(value) for value in _of_type(list, values)]),
    )


def _optional(present: _Converter) -> _Converter:
    write, read = present
    return _Converter(
        _same if write is _same else lambda value: None if value is None else write(value),
        lambda value: None if value is None else read(value),
    )


def _record(kind: type) -> _Converter:
    fields = {name: _converter(hint) for name, hint in field_types(kind).items()}
    writers = [(name, field.write) for name, field in fields.items()]
    readers = [(name, field.read) for name, field in fields.items()]

    def write(record: Any) -> Json:
        return {name: convert(getattr(record, name)) for name, convert in writers}

    def read(value: Any) -> Any:
        if _of_type(dict, value).keys() != fields.keys():
            odd = ", ".join(sorted(value.keys() ^ fields.keys()))
            raise ValueError(f"missing or unknown fields: {odd:.80}")
        return kind(*[convert(value[name]) for name, convert in readers])

    return _Converter(write, read)
