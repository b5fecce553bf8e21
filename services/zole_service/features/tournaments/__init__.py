"""Tournaments: rounds of tables, online or in a hall, with standings, fees and prizes."""

from zole_service.feature_list import Feature

FEATURE = Feature(
    settings=["settings"],
    repositories=["repository"],
    routes=[
        "routes.entries",
        "routes.exports",
        "routes.hall",
        "routes.organiser",
        "routes.reading",
        "routes.watching",
    ],
    openapi=["schemas", "hall_schemas"],
    tasks=["tasks"],
    followers=["followers"],
    register_sources=["register_entries"],
    verifiers=["verifier"],
    hooks=["hooks"],
    migrations=["migrations"],
    metrics=["repository"],
)
