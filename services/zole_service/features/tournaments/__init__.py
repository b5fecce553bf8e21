"""Tournaments: rounds of tables that the service seats, with standings, fees and prizes."""

from zole_service.feature_list import Feature

FEATURE = Feature(
    settings=["settings"],
    repositories=["repository"],
    routes=[
        "routes.entries",
        "routes.exports",
        "routes.organiser",
        "routes.reading",
        "routes.watching",
    ],
    openapi=["schemas"],
    tasks=["tasks"],
    followers=["followers"],
    register_sources=["register_entries"],
    verifiers=["verifier"],
    hooks=["hooks"],
    migrations=["migrations"],
    metrics=["repository"],
)
