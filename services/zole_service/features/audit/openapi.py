"""What a failed import adds to an error, for the OpenAPI document."""

from typing import Any

from zole_service.features.audit.schemas import ImportedTable
from zole_service.http.describing import Components


def _register(spec: Any) -> None:
    spec.components.schema("ImportedTable", schema=ImportedTable)
    spec.components.schemas["Problem"]["properties"]["tables"] = {
        "type": "array",
        "description": "With a failed import: the tables read.",
        "items": {"$ref": "#/components/schemas/ImportedTable"},
    }


COMPONENTS = Components(_register)
