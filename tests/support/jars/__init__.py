"""Jars of points that anyone can add to: a whole feature in one folder, for the tests alone."""

from zole_service.app import FEATURES
from zole_service.feature_list import Feature, Features

WITH_JARS = Features((*FEATURES, "tests.support.jars"))

FEATURE = Feature(
    repositories=["repository"],
    routes=["routes"],
    tasks=["tasks"],
    followers=["followers"],
    migrations=["migrations"],
)
