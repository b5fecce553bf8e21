"""The bots' judgement: reviews of deals, giveaways, flows of chips, and the arena."""

from zole_service.feature_list import Feature

FEATURE = Feature(
    routes=["flow_routes", "routes"],
    commands={
        "arena": "commands.arena",
        "flows": "commands.flows",
        "giveaways": "commands.giveaways",
        "review": "commands.review",
    },
    tasks=["tasks"],
)
