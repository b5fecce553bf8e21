"""The moves' schemas in the OpenAPI document."""

from zole_service.features.moves.schemas import register_actions
from zole_service.http.describing import Components

COMPONENTS = Components(register_actions)
