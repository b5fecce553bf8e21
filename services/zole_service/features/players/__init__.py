"""Players: guests, logins, their tokens, devices and names, and whom they block."""

from zole_service.feature_list import Feature

FEATURE = Feature(
    settings=["settings"],
    repositories=["repository"],
    routes=[
        "routes.blocks",
        "routes.devices",
        "routes.operators",
        "routes.own_account",
        "routes.search",
    ],
    openapi=["schemas"],
    commands={"audit players": "command"},
    hooks=["hooks"],
    migrations=["migrations"],
)
