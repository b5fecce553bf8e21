"""The messages of the lobby's stream, and the parameter that names a seat."""

from zole_service.features.lobby.schemas.lobby import LobbyChange
from zole_service.http.describing import Components, PathParameter

COMPONENTS = Components(lambda spec: spec.components.schema("LobbyChange", schema=LobbyChange))


SEAT = PathParameter("seat", "A seat, counted from 0.", 1, {"type": "integer", "minimum": 0})
