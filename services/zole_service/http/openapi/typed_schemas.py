"""Schemas that are derived from Python types, and unions that later releases may add to."""

from types import NoneType
from typing import Any, Literal, get_args, get_origin

from zole.codec import Json, field_types
from zole.instants import Instant

_PRIMITIVES = {int: "integer", str: "string", bool: "boolean"}


def describe(hint: Any, records: dict[str, Json]) -> Json:
    """The schema of a type. Each named tuple within it is added to `records`, and referred to."""
    origin, arguments = get_origin(hint), get_args(hint)
    if hint == Instant:
        return {"type": "string", "format": "date-time"}
    if hint in _PRIMITIVES:
        return {"type": _PRIMITIVES[hint]}
    if origin is Literal:
        return {"type": _PRIMITIVES[type(arguments[0])], "x-extensible-enum": list(arguments)}
    if origin is tuple:
        return {"type": "array", "items": describe(arguments[0], records)}
    if NoneType in arguments:
        present = describe(next(a for a in arguments if a is not NoneType), records)
        if "type" in present:
            return present | {"type": [present["type"], "null"]}
        return {"anyOf": [present, {"type": "null"}]}
    members = {name: describe(inner, records) for name, inner in field_types(hint).items()}
    records[f"Event{hint.__name__}"] = record(members)
    return reference(f"Event{hint.__name__}")


def record(properties: Json) -> Json:
    """An object that always has these properties, and may have more."""
    return {"type": "object", "properties": properties, "required": list(properties)}


def reference(name: str) -> Json:
    return {"$ref": f"#/components/schemas/{name}"}


def register_union(spec: Any, name: str, known: Json, shared: Json, if_unknown: str) -> None:
    """Register the `known` schemas, `Unknown<name>` with the `shared` fields, and `Any<name>`."""
    unknown = record(shared | {"type": {"type": "string"}}) | {"description": if_unknown}
    members = known | {f"Unknown{name}": unknown}
    union = {"anyOf": [reference(member) for member in members]}
    for member, schema in (members | {f"Any{name}": union}).items():
        spec.components.schema(member, schema)
