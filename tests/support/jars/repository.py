"""The jar: its command, its events, its rules and its repository."""

from dataclasses import dataclass
from typing import NamedTuple

from zole.codec import Codec
from zole.instants import Instant
from zole.terms import Actor
from zole_service.eventstore.aggregate import Aggregate
from zole_service.eventstore.envelope import EventFormat
from zole_service.eventstore.repository import Current, Repository
from zole_service.eventstore.schedule import Due
from zole_service.problems import ProblemError


class Add(NamedTuple):
    by: Actor
    points: int


@dataclass(frozen=True)
class PointsAdded:
    points: int


class Jar(NamedTuple):
    total: int
    additions: int
    touched_at: Instant


_CODEC = Codec([PointsAdded])


class JarAggregate(Aggregate[Jar, Add]):
    events = EventFormat("jar", _CODEC.encode, _CODEC.decode, signed=(PointsAdded,))
    state_type = Jar
    tasks = ("fade",)

    def decide(self, state, command, now):
        if (state.total if state else 0) + command.points < 0:
            raise ProblemError(409, "below_zero", "A jar cannot go below zero.")
        return [PointsAdded(command.points)]

    def evolve(self, state, event, at):
        total, additions, _ = state or (0, 0, at)
        return Jar(total + event.points, additions + 1, at)

    def due_times(self, state):
        """A jar that is left alone for a minute goes back to zero."""
        return {"fade": Due(state.touched_at + 60_000, state.additions)} if state.total else {}

    def lists(self, state):
        return {"positive" if state.total else "zero": state.touched_at}

    def wants_snapshot(self, before, after):
        return after.additions % 2 == 0


JARS = JarAggregate()


class Jars(Repository[Add, Current[Jar]]):
    aggregate = JARS
