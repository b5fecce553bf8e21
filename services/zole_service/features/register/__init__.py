"""The register: one public, append-only list of all that matters beyond a single table."""

from zole_service.feature_list import Feature

FEATURE = Feature(
    routes=["routes.feed", "routes.public"],
    openapi=["schemas"],
    commands={
        "audit enter": "commands.audit_enter",
        "audit feed": "commands.audit_feed",
        "audit watch": "commands.audit_watch",
    },
    tasks=["tasks"],
    followers=["followers"],
    register_sources=["register_entries"],
    hooks=["hooks"],
    migrations=["migrations"],
)
