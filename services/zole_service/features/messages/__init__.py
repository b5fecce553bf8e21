"""What players are told, and tell each other: notices and chat."""

from zole_service.feature_list import Feature

FEATURE = Feature(
    settings=["settings"],
    routes=["routes.chat", "routes.notices"],
    openapi=["openapi"],
    followers=["followers"],
    hooks=["hooks"],
    migrations=["migrations"],
    metrics=["chat", "notices"],
)
