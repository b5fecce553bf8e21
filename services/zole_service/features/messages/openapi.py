"""The schema of every kind of notice, derived from its definition."""

from inspect import cleandoc
from typing import Any, get_type_hints

from zole.codec import Json
from zole_service.features.messages.notice_types import Notice
from zole_service.features.messages.notices import type_of
from zole_service.http.describing import Components
from zole_service.http.openapi.typed_schemas import describe, record, register_union

_ENVELOPE = {
    "seq": {"type": "integer", "description": "Rises with each notice, by any amount."},
    "at": {"type": "string", "format": "date-time"},
    "type": {"type": "string"},
    "table": {"type": ["string", "null"]},
}


def _register(spec: Any) -> None:
    def schema(kind: type[Notice]) -> Json:
        hints = get_type_hints(kind, include_extras=True)
        own = {name: describe(hint, {}) for name, hint in hints.items()}
        tag = {"type": {"type": "string", "const": type_of(kind)}}
        return record(_ENVELOPE | tag | own) | {"description": cleandoc(kind.__doc__ or "")}

    known = {f"{kind.__name__}Notice": schema(kind) for kind in Notice.__subclasses__()}
    unknown = record(_ENVELOPE) | {"description": "A notice of a later release. Ignore it."}
    register_union(spec, "Notice", known, unknown)


COMPONENTS = Components(_register)
