"""Tables: seats, moves, the turn clock, bots, and watching."""

from zole_service.feature_list import Feature

FEATURE = Feature(
    settings=["settings"],
    repositories=["repository"],
    routes=[
        "routes.actions",
        "routes.house",
        "routes.refusals",
        "routes.seats",
        "routes.shares",
        "routes.views",
        "routes.watching",
    ],
    openapi=["openapi"],
    tasks=["tasks"],
    hooks=["hooks"],
    migrations=["migrations"],
    metrics=["metrics"],
)
