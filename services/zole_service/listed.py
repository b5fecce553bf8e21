"""The list of features."""

from zole_service.feature_list import Features

FEATURES = Features(
    f"zole_service.features.{name}"
    for name in (
        "operators",
        "players",
        "tables",
        "moves",
        "turns",
        "watching",
        "lobby",
        "results",
        "ratings",
        "own_data",
        "interventions",
        "audit",
        "archive",
        "backup",
        "review",
        "webhooks",
        "health",
        "api_docs",
        "pages",
        "arena",
    )
)
