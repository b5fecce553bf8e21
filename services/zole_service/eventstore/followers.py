"""Followers: code that reacts to an aggregate's events after they are stored.

An append copies its commit into the shard's outbox (`outbox.py`), in the same Lua call. Workers
hand the copies to the followers (`jobs/following.py`).
"""

from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple, TypeAlias

from zole_service.eventstore.aggregate import Aggregate
from zole_service.eventstore.envelope import Commit
from zole_service.feature_list import Features

Follows: TypeAlias = Mapping[Aggregate[Any, Any], Collection[str]]


class Follower(NamedTuple):
    """`run(env, commits)` gets the commits that hold any of the event types in `follows`.

    It gets each history's commits in order, and each at least once, so its effects must be
    idempotent. If it raises, the history that it fails on is set aside and retried alone.
    `follows` can be a function of the features, where other features say what is followed.
    """

    name: str
    follows: Follows | Callable[[Features], Follows]
    run: Callable[[Any, list[Commit]], None]
    reads_imports: bool = True  # Whether it also gets the commits of an imported history.


class Followers:
    """The followers of all features, and what each one follows."""

    def __init__(self, features: Features) -> None:
        self.named = {each.name: each for each in features.collect("followers", Follower)}
        self._types = {
            (name, aggregate.keys.kind): frozenset(types)
            for name, follows, *_ in self.named.values()
            for aggregate, types in (follows(features) if callable(follows) else follows).items()
        }

    def types(self, follower: Follower, kind: str) -> frozenset[str]:
        """The event types that it follows in this kind of aggregate."""
        return self._types.get((follower.name, kind), frozenset())

    def all_types(self, kind: str) -> set[str]:
        return {name for each in self.named.values() for name in self.types(each, kind)}

    def wants(self, follower: Follower, kind: str, types: Collection[str]) -> bool:
        """Whether it follows a commit of these types. An imported history has none."""
        followed = self.types(follower, kind)
        if not types:
            return bool(followed) and follower.reads_imports
        return not followed.isdisjoint(types)
