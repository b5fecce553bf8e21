"""Schemas that are derived from Python types, and unions that later releases may add to."""

from collections.abc import Sequence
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


def record(always: Json, sometimes: Json | None = None) -> Json:
    """An object with these properties. A later release may add more."""
    return {"type": "object", "properties": always | (sometimes or {}), "required": list(always)}


def reference(name: str) -> Json:
    return {"$ref": f"#/components/schemas/{name}"}


def register_union(spec: Any, name: str, known: Json, unknown: Json) -> None:
    """Register the `known` schemas, the catch-all `Unknown<name>`, and their union `Any<name>`."""
    members = known | {f"Unknown{name}": unknown}
    union = {"anyOf": [reference(member) for member in members]}
    for member, schema in (members | {f"Any{name}": union}).items():
        spec.components.schema(member, schema)
    register_tag(spec, f"Unknown{name}", [f"Unknown{name}"])


def register_tag(spec: Any, member: str, types: Sequence[str]) -> None:
    """Tell generators which `type`s to give a union's catch-all member.

    To a validator its `type` is any string, which keeps the union open. In TypeScript that would
    stop a test of `type` from narrowing the union. Only generators read a discriminator, and in a
    schema that no operation uses it cannot make a parser refuse a new type.
    """
    mapping = dict.fromkeys(types, reference(member)["$ref"])
    tag = {
        "description": f"For generators of types: the `type` to give `{member}`.",
        "oneOf": [reference(member)],
        "discriminator": {"propertyName": "type", "mapping": mapping},
    }
    spec.components.schema(f"{member}Tag", tag)
