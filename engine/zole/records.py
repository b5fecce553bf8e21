"""Dataclasses and named tuples as JSON values and back, driven by their annotations.

A field may be an `int`, `str`, `bool`, `Instant`, `Literal` or another record, a `NewType` or a
`tuple[X, ...]` of those, or optional. Reading checks every type, and refuses unknown fields.
"""

from collections.abc import Callable
from functools import partial
from inspect import Parameter, signature
from types import NoneType
from typing import (
    Any,
    Literal,
    NamedTuple,
    NewType,
    TypeAlias,
    TypeVar,
    get_args,
    get_origin,
    get_type_hints,
)

from zole.errors import UnreadableError
from zole.instants import Instant, format_instant, parse_instant

Json: TypeAlias = dict[str, Any]
_T = TypeVar("_T")


def to_json(value: object) -> Any:
    """A record, such as `Rules` or a whole `Table`, as JSON values."""
    return _converter(type(value)).write(value)


def from_json(kind: type[_T], value: Any) -> _T:
    """The reverse of `to_json`. Raises `UnreadableError` for anything of another shape.

    A missing field takes its default, so a snapshot still reads after its state has gained one.
    """
    try:
        record: _T = _converter(kind, use_defaults=True).read(value)
    except (ValueError, OverflowError) as error:
        flaw = f"{kind.__name__} is malformed: {error}"
        raise UnreadableError.because("malformed_record", flaw) from None
    return record


def read_exactly(kind: type[_T], value: Any) -> _T:
    """A record with no field missing. The caller explains its ValueError or OverflowError."""
    record: _T = _converter(kind).read(value)
    return record


def field_types(kind: type) -> dict[str, Any]:
    """The fields of a dataclass or a named tuple, in order, with their annotations."""
    hints = get_type_hints(kind, include_extras=True)
    return {name: hints[name] for name in kind.__match_args__}  # type: ignore[attr-defined]


class _Converter(NamedTuple):
    write: Callable[[Any], Any]
    read: Callable[[Any], Any]


def _same(value: Any) -> Any:
    return value


_CONVERTERS: dict[tuple[Any, bool], _Converter] = {}


def _converter(hint: Any, use_defaults: bool = False) -> _Converter:
    key = hint, use_defaults
    return _CONVERTERS.get(key) or _CONVERTERS.setdefault(key, _make_converter(*key))


def _make_converter(hint: Any, use_defaults: bool) -> _Converter:
    origin, arguments = get_origin(hint), get_args(hint)
    if hint == Instant:
        return _Converter(format_instant, _read_instant)
    if hint in (int, str, bool):
        return _Converter(_same, partial(_of_type, hint))
    if isinstance(hint, NewType):
        return _converter(hint.__supertype__, use_defaults)
    if origin is Literal:
        return _Converter(_same, partial(_one_of, arguments))
    if origin is tuple:
        return _sequence(_converter(arguments[0], use_defaults))
    if origin is dict:
        return _by_name(_converter(arguments[1], use_defaults))
    if NoneType in arguments:
        return _optional(_converter(next(a for a in arguments if a is not NoneType), use_defaults))
    return _record(hint, use_defaults)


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


def _by_name(item: _Converter) -> _Converter:
    write, read = item
    return _Converter(
        lambda values: {name: write(value) for name, value in values.items()},
        lambda values: {name: read(value) for name, value in _of_type(dict, values).items()},
    )


def _optional(present: _Converter) -> _Converter:
    write, read = present
    return _Converter(
        _same if write is _same else lambda value: None if value is None else write(value),
        lambda value: None if value is None else read(value),
    )


def _record(kind: type, use_defaults: bool) -> _Converter:
    fields = {name: _converter(hint, use_defaults) for name, hint in field_types(kind).items()}
    writers = [(name, field.write) for name, field in fields.items() if field.write is not _same]
    readers = [(name, field.read) for name, field in fields.items()]
    defaults = {
        name: fields[name].write(parameter.default)
        for name, parameter in signature(kind).parameters.items()
        if use_defaults and parameter.default is not Parameter.empty
    }

    def write(record: Any) -> Json:
        value = {name: getattr(record, name) for name in fields}
        for name, convert in writers:
            value[name] = convert(value[name])
        return value

    def read(value: Any) -> Any:
        if _of_type(dict, value).keys() != fields.keys():
            value = defaults | value
            if odd := ", ".join(sorted(value.keys() ^ fields.keys())):
                raise ValueError(f"missing or unknown fields: {odd:.80}")
        return kind(*[convert(value[name]) for name, convert in readers])

    return _Converter(write, read)
