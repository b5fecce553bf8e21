"""Finding a game: the list of tables, invitations, quick match and rematch."""

from zole_service.feature_list import Feature

FEATURE = Feature(
    settings=["settings"],
    routes=["routes.finding", "routes.invitations", "routes.stream"],
    openapi=["schemas"],
    followers=["followers"],
    hooks=["hooks"],
)
