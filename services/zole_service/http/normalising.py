"""Reading a request as it was meant, where a client's library spells a value in its own way.

Some languages have only floats, some write every field of a record, and Lua and PHP cannot tell an
empty list from an empty object. The schema says which reading is right.
"""

import re
from typing import Any

from marshmallow import Schema, fields

from zole.codec import Json

_WHOLE_FLOAT = re.compile(r"^(-?\d+)\.0+$")


def normalised_body(schema: Schema, body: Json) -> Json:
    """With 1.0 as 1, [] and {} as each other, and no null in a field that gives it no meaning."""
    known = _by_key(schema)
    return {
        key: _normalised(known.get(key), value)
        for key, value in body.items()
        if value is not None or key not in known or known[key].allow_none
    }


def normalised_query(schema: Schema, query: dict[str, str]) -> dict[str, str]:
    """With 1.0 as 1, except in parameters that are text."""
    known = _by_key(schema)
    return {
        key: text if isinstance(known.get(key), fields.String) else _WHOLE_FLOAT.sub(r"\1", text)
        for key, text in query.items()
    }


def _normalised(field: fields.Field[Any] | None, value: Any) -> Any:
    match field, value:
        case _, float() if value.is_integer() and abs(value) < 2**53:
            return int(value)
        case fields.Nested() | fields.Dict(), []:
            return {}
        case fields.List(), dict() if not value:
            return []
        case fields.Nested(schema=schema), dict():
            return normalised_body(schema, value)
        case fields.Dict(value_field=inner), dict():
            return {key: _normalised(inner, item) for key, item in value.items()}
        case fields.List(inner=inner), list():
            return [_normalised(inner, item) for item in value]
    return value


def _by_key(schema: Schema) -> dict[str, fields.Field[Any]]:
    return {field.data_key or name: field for name, field in schema.load_fields.items()}
