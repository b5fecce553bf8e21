"""The follower that fills the register from the outboxes."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from zole_service.eventstore.aggregate import Aggregate
from zole_service.eventstore.envelope import Commit
from zole_service.eventstore.followers import Follower
from zole_service.feature_list import Features
from zole_service.features.register.filling import FOLLOWER_NAME, Filler
from zole_service.features.register.register import Register
from zole_service.features.register.sources import declared_sources


@dataclass(frozen=True)
class _Env:
    filler: Filler
    register: Register


def _follows(features: Features) -> dict[Aggregate[Any, Any], Collection[str]]:
    return {source.aggregate: source.types for source in declared_sources(features)}


def _enter(env: _Env, commits: list[Commit]) -> None:
    """A process can die between declaring a break and scheduling its backfill, so look for one."""
    filler = env.filler
    filler.enter_commits(commits)
    if filler.needs_backfill() and not env.register.is_backfilling() and filler.backfill():
        env.register.schedule_backfill()


REGISTER = Follower(FOLLOWER_NAME, _follows, _enter)
