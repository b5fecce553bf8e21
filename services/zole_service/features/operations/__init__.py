"""What operators do about tables, chips and people, and players' reports and downloads."""

from zole_service.feature_list import Feature

FEATURE = Feature(
    settings=["settings"],
    routes=[
        "routes.interventions",
        "routes.moderation",
        "routes.operator_log",
        "routes.own_data",
        "routes.sanctions",
    ],
    openapi=["schemas.moderation"],
    commands={"moderate": "commands.moderate", "operator": "commands.operator"},
    followers=["followers"],
    tasks=["report_expiry", "tasks"],
    hooks=["hooks"],
    migrations=["migrations", "report_expiry"],
    metrics=["reports"],
)
