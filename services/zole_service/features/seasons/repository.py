"""The season as an aggregate: its organiser, its scoring, and which ids are one person."""

from dataclasses import dataclass
from typing import NamedTuple, TypeAlias, assert_never, get_args

from zole.codec import Codec
from zole.instants import Instant
from zole.terms import Actor
from zole.tournaments.seasons import Scoring
from zole_service.eventstore.aggregate import Aggregate
from zole_service.eventstore.envelope import EventFormat
from zole_service.eventstore.repository import Current, Repository
from zole_service.problems import ProblemError


@dataclass(frozen=True, slots=True)
class SeasonCreated:
    organiser: Actor
    scoring: Scoring


@dataclass(frozen=True, slots=True)
class ScoringChanged:
    scoring: Scoring


@dataclass(frozen=True, slots=True)
class EntrantMerged:
    """The results of `entrant` are those of the person `into`, or with None their own again."""

    entrant: str
    into: str | None


SeasonEvent: TypeAlias = SeasonCreated | ScoringChanged | EntrantMerged
_CODEC: Codec[SeasonEvent] = Codec(get_args(SeasonEvent))


class Season(NamedTuple):
    """`same_as` has the main id of each merged entrant. A main id is never merged itself."""

    organiser: Actor
    created_at: Instant
    scoring: Scoring
    same_as: dict[str, str]

    def require_organiser(self, actor: Actor) -> None:
        if actor != self.organiser and actor.kind != "operator":
            detail = "Only the season's organiser or an operator may do this."
            raise ProblemError(403, "not_organiser", detail)


class SeasonCommand(NamedTuple):
    by: Actor
    event: SeasonEvent


def seasons_of(organiser: Actor) -> str:
    """Operators share one list."""
    return f"of:{organiser.id}" if organiser.kind == "player" else "operators"


class SeasonAggregate(Aggregate[Season, SeasonCommand]):
    events = EventFormat("season", _CODEC.encode, _CODEC.decode)
    state_type = Season

    def decide(
        self, state: Season | None, command: SeasonCommand, now: Instant
    ) -> list[SeasonEvent]:
        by, event = command
        if state is None:
            return [event]
        state.require_organiser(by)
        after = self.evolve(state, event, now)
        if not after.same_as.keys().isdisjoint(after.same_as.values()):
            detail = "Merge each of a person's other ids into one main id, which stays unmerged."
            raise ProblemError(409, "already_merged", detail)
        return [] if after == state else [event]

    def evolve(self, state: Season | None, event: SeasonEvent, at: Instant) -> Season:
        if isinstance(event, SeasonCreated):
            return Season(event.organiser, at, event.scoring, {})
        if state is None:
            raise ValueError("a season begins with its creation")
        match event:
            case ScoringChanged(scoring):
                return state._replace(scoring=scoring)
            case EntrantMerged(entrant, into):
                merged = state.same_as | {entrant: into}
                return state._replace(same_as={id: main for id, main in merged.items() if main})
            case _:
                assert_never(event)

    def lists(self, state: Season) -> dict[str, Instant]:
        return {seasons_of(state.organiser): state.created_at}


class Seasons(Repository[SeasonCommand, Current[Season]]):
    aggregate = SeasonAggregate()
