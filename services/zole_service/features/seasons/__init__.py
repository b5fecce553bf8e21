"""Seasons: tournaments whose results add up. A season stores its scoring, and no result."""

from zole_service.feature_list import Feature

FEATURE = Feature(
    repositories=["repository"], routes=["routes"], openapi=["schemas"], hooks=["hooks"]
)
