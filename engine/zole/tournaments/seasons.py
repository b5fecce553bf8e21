"""A season's standings: each entrant's best stages, added up by match points or by places.

They are worked out from the stages' standings alone, so a corrected stage corrects its season.
"""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple, TypeAlias

from zole.tournaments.standings import round_results, standings
from zole.tournaments.state import Tournament

By: TypeAlias = Literal["match_points", "places"]

MOST_STAGES = 60


class Scoring(NamedTuple):
    """How a season is scored. `counted` is how many stages count for each entrant, or None: all."""

    counted: int | None = None
    by: By = "match_points"


class StageResult(NamedTuple):
    """What one entrant got in one stage, and whether it is among their best."""

    place: int
    match_points: int
    points: int
    counted: bool = False


class Stage(NamedTuple):
    """A stage's results by entrant. `field` is the number of its places, bots' included."""

    results: Mapping[str, StageResult]
    field: int


class SeasonStanding(NamedTuple):
    """An entrant's totals over the stages that count for them, and their result in every stage."""

    entrant: str
    match_points: int
    points: int
    places: int
    stages_won: int
    results: tuple[StageResult | None, ...]


def stage_of(tournament: Tournament, same_as: Mapping[str, str]) -> Stage | None:
    """The tournament as it stands. None if it has no result yet, or was cancelled.

    `same_as` gives the main id of each person who has another. Bots keep their places in the
    stage, and are not in the season.
    """
    has_results = any(round_results(tournament, round) for round in tournament.rounds)
    if tournament.status == "cancelled" or not has_results:
        return None
    bots = {entrant.id for entrant in tournament.entrants if entrant.bot}
    rows, results = standings(tournament), dict[str, StageResult]()
    for place, (entrant, match_points, points) in enumerate(rows, start=1):
        if entrant not in bots:
            person = same_as.get(entrant, entrant)
            results.setdefault(person, StageResult(place, match_points, points))
    return Stage(results, len(rows))


def season_standings(stages: Sequence[Stage | None], scoring: Scoring) -> list[SeasonStanding]:
    """Best first. Those who are level go by their places in the latest stage, and so on back."""
    played = [stage for stage in stages if stage]
    entrants = {entrant for stage in played for entrant in stage.results}

    def order(row: SeasonStanding) -> tuple[int, ...]:
        latest = [_result_in(stage, row.entrant).place for stage in reversed(played)]
        if scoring.by == "places":
            return row.places, -row.stages_won, -row.points, *latest
        return -row.match_points, -row.points, *latest

    return sorted((_standing(entrant, stages, scoring) for entrant in entrants), key=order)


def _standing(entrant: str, stages: Sequence[Stage | None], scoring: Scoring) -> SeasonStanding:
    every = {number: _result_in(stage, entrant) for number, stage in enumerate(stages) if stage}
    own = {n: every[n] for n, stage in enumerate(stages) if stage and entrant in stage.results}
    if scoring.by == "places":
        ranked = sorted(every, key=lambda n: (every[n].place, -every[n].points))
    else:
        ranked = sorted(own, key=lambda n: (-own[n].match_points, -own[n].points))
    best = ranked[: scoring.counted]
    return SeasonStanding(
        entrant,
        match_points=sum(every[n].match_points for n in best),
        points=sum(every[n].points for n in best),
        places=sum(every[n].place for n in best),
        stages_won=sum(result.place == 1 for result in own.values()),
        results=tuple(
            own[n]._replace(counted=n in best) if n in own else None for n in range(len(stages))
        ),
    )


def _result_in(stage: Stage, entrant: str) -> StageResult:
    """A missed stage is one place below its last, with nothing."""
    return stage.results.get(entrant) or StageResult(stage.field + 1, 0, 0)
