"""What the store needs to know about one kind of aggregate, such as tables."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, Generic, Protocol, TypeVar

from zole.instants import Instant
from zole.terms import Actor
from zole_service.eventstore.envelope import EventFormat
from zole_service.eventstore.keys import AggregateKeys
from zole_service.eventstore.schedule import Due


class SentBy(Protocol):
    """A command. All that the store reads of it is who sent it."""

    @property
    def by(self) -> Actor: ...


S = TypeVar("S")
C = TypeVar("C", bound=SentBy)


class Aggregate(ABC, Generic[S, C]):
    """A decider over states `S` and commands `C`, with all that follows from its state."""

    events: EventFormat
    state_type: type[S]  # Snapshots are made of it by `zole.codec.to_json`.
    has_tags = False  # Whether `tags` ever gives any.
    tasks: tuple[str, ...] = ()  # Every name that `due_times` can give.
    routine_types: frozenset[str] = frozenset()  # Followed only on request: `subscriptions.py`.
    snapshot_version = 1  # Raise it when `evolve` changes: older snapshots are then ignored.
    row_version = 1  # Likewise, when `row` changes.

    @cached_property
    def keys(self) -> AggregateKeys:
        return AggregateKeys(self.events.kind, f"{self.events.kind}-")

    @abstractmethod
    def decide(self, state: S | None, command: C, now: Instant) -> Sequence[Any]:
        """The events that the command causes, which may be none. It raises to refuse."""

    @abstractmethod
    def evolve(self, state: S | None, event: Any, at: Instant) -> S:
        """The state after the event."""

    def carry_out(
        self, state: S | None, command: C, now: Instant
    ) -> tuple[Sequence[Any], S | None]:
        """The command's events, and the state after them."""
        events = self.decide(state, command, now)
        for event in events:
            state = self.evolve(state, event, now)
        return events, state

    def has_secrets(self, state: S) -> bool:
        """Whether any part of its history is still sealed. Such a state is never compressed."""
        return False

    def permit_of(self, command: C) -> str | None:
        """The permit without which the command must not be stored, if any. See `permits.py`."""
        return None

    def awaited_player(self, state: S) -> str | None:
        """The player whom the routine event that led to this state concerns, if any."""
        return None

    def due_times(self, state: S) -> Mapping[str, Due]:
        """The tasks that the clock must run, by name. Each append replaces them."""
        return {}

    def lists(self, state: S) -> Mapping[str, Instant]:
        """The lists of the index that it is on, each with the time that orders it there."""
        return {}

    def tags(self, event: Any, at: Instant) -> Iterable[str]:
        """The tags by which the event can be found in its history. See `tags.py`."""
        return ()

    def counted_as(self, state: S) -> str:
        """What a rebuild's report counts it as."""
        return f"{self.keys.kind}s"

    def row(self, state: S, seq: int) -> object:
        """What lists show of it, for JSON, or None to keep no row. See `rows.py`."""
        return None

    def may_change_lists(self, before: S, after: S) -> bool:
        return True

    def wants_snapshot(self, before: S | None, after: S) -> bool:
        """Whether to take one now, besides those taken every few hundred events."""
        return False
