"""Operators' tokens, their log, and the house's policy."""

from zole_service.feature_list import Feature

FEATURE = Feature(
    settings=["settings"],
    repositories=["repository", "house"],
    commands={"token": "command"},
    hooks=["hooks"],
    migrations=["migrations"],
)
