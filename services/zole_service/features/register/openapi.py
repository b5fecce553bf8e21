"""What the OpenAPI document says of a tile's path, and of a refused cursor."""

from typing import Any

from zole_service.http.describing import Components, PathParameter


def _register(spec: Any) -> None:
    spec.components.schemas["Problem"]["properties"] |= {
        name: {"type": "integer", "description": f"With `cursor_beyond_break`: {meaning}"}
        for name, meaning in (
            ("kept", "how many of the register's entries are as they were."),
            ("resume_after", "the `after` to go on with."),
        )
    }


TILE = PathParameter(
    "tile", "`LEVEL/N` or `entries/N`, and for a partial one `.p/WIDTH`.", "0/x001/234.p/17"
)
COMPONENTS = Components(_register)
