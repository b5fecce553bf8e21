"""How the OpenAPI document describes a player's id in a path."""

from zole_service.http.describing import PathParameter

PLAYER_ID = PathParameter("player_id", "A player's `id`.")
