"""The schema of the messages of the lobby's stream."""

from zole_service.features.lobby.schemas import LobbyChange
from zole_service.http.describing import Components

COMPONENTS = Components(lambda spec: spec.components.schema("LobbyChange", schema=LobbyChange))
