"""The schema of every event type, derived from the engine's own definitions."""

from inspect import cleandoc
from types import NoneType
from typing import Any, Literal, get_args, get_origin

from zole.codec import EVENT_TYPES, Json, field_types
from zole.events import Event
from zole.instants import Instant
from zole.sight import SHOWN_TO_OWNER
from zole.terms import Actor

ANY_EVENT = {"$ref": "#/components/schemas/AnyEvent"}

_PRIMITIVES = {int: "integer", str: "string", bool: "boolean"}


def register_events(spec: Any) -> None:
    records: dict[str, Json] = {}
    schemas = {
        f"{kind.__name__}Event": _envelope({"type": "string", "const": name}, _data(kind, records))
        | {"description": cleandoc(kind.__doc__ or "")}
        for name, kind in EVENT_TYPES.items()
    }
    schemas["UnknownEvent"] = _envelope({"type": "string"}, _object({})) | {
        "description": "An event of a later release. Ignore it, and fetch the view."
    }
    schemas["AnyEvent"] = {"anyOf": [_reference(name) for name in schemas]}
    _describe(Actor, records)
    for name, schema in (schemas | records).items():
        spec.components.schema(name, schema)


def _envelope(name: Json, data: Json) -> Json:
    return _object(
        {
            "seq": {"type": "integer", "description": "Counts from 1, with no gap."},
            "type": name,
            "at": {"type": "string", "format": "date-time"},
            "by": _reference("EventActor"),
            "data": data,
            "hash": {"type": "string", "description": "The table's `head` after this event."},
        }
    )


def _data(kind: type[Event], records: dict[str, Json]) -> Json:
    public = {name: hint for name, hint in field_types(kind).items() if name not in kind.sealed}
    if own := SHOWN_TO_OWNER.get(kind):
        public[own] = tuple[str, ...] | None
    return _object({name: _describe(hint, records) for name, hint in public.items()})


def _describe(hint: Any, records: dict[str, Json]) -> Json:
    origin, arguments = get_origin(hint), get_args(hint)
    if hint == Instant:
        return {"type": "string", "format": "date-time"}
    if hint in _PRIMITIVES:
        return {"type": _PRIMITIVES[hint]}
    if origin is Literal:
        return {"type": _PRIMITIVES[type(arguments[0])], "x-extensible-enum": list(arguments)}
    if origin is tuple:
        return {"type": "array", "items": _describe(arguments[0], records)}
    if NoneType in arguments:
        present = _describe(next(a for a in arguments if a is not NoneType), records)
        if "type" in present:
            return present | {"type": [present["type"], "null"]}
        return {"anyOf": [present, {"type": "null"}]}
    members = {name: _describe(inner, records) for name, inner in field_types(hint).items()}
    records[f"Event{hint.__name__}"] = _object(members)
    return _reference(f"Event{hint.__name__}")


def _object(properties: Json) -> Json:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": True,
    }


def _reference(name: str) -> Json:
    return {"$ref": f"#/components/schemas/{name}"}
