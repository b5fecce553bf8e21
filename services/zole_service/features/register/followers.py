"""The follower that fills the register from the outboxes."""

from collections.abc import Collection
from typing import Any

from zole_service.eventstore.aggregate import Aggregate
from zole_service.eventstore.envelope import Commit
from zole_service.eventstore.followers import Follower
from zole_service.feature_list import Features
from zole_service.features.register.extension_points import declared_sources
from zole_service.features.register.filling import Filler


def _follows(features: Features) -> dict[Aggregate[Any, Any], Collection[str]]:
    return {source.aggregate: source.types for source in declared_sources(features)}


def _enter_commits(filler: Filler, commits: list[Commit]) -> None:
    filler.enter_commits(commits)


def _enter_the_rest(filler: Filler) -> bool:
    return filler.enter_the_rest()


# Most of an append's cost is the same for one entry as for fifty, so batches are left to gather.
REGISTER = Follower("register", _follows, _enter_commits, _enter_the_rest, pause_seconds=0.4)
