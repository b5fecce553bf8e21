"""The bots' judgement: reviews of deals, giveaways, and the arena."""

from zole_service.feature_list import Feature

FEATURE = Feature(
    routes=["routes"],
    commands={
        "arena": "commands.arena",
        "giveaways": "commands.giveaways",
        "review": "commands.review",
    },
    tasks=["tasks"],
)
