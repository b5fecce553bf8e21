"""Webhooks, with which the operator's push sender wakes apps that are closed."""

from zole_service.feature_list import Feature

FEATURE = Feature(
    settings=["settings"],
    commands={"webhooks": "command"},
    tasks=["tasks"],
    followers=["scheduling"],
    hooks=["receiver", "scheduling"],
    migrations=["migrations"],
    metrics=["tasks"],
)
