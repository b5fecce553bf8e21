"""A season as a caller gets it, as JSON or CSV. Its standings are worked out on each reading."""

from collections.abc import Iterator
from itertools import chain

from zole.codec import Json
from zole.instants import format_instant
from zole.tournaments.seasons import StageResult, season_standings, stage_of
from zole_service.eventstore.repository import Current
from zole_service.features.seasons.env import SeasonsEnv
from zole_service.features.seasons.repository import Season
from zole_service.features.tournaments.listings import stages_of
from zole_service.features.tournaments.names import Person
from zole_service.http.callers import Caller
from zole_service.text.printable import as_csv
from zole_service.work import count_work

_ROWS_AN_EVENT = 10  # So many rows of a stage's standings cost about as much as reading an event.
_TOTALS = ("stages_played", "stages_won", "places", "points", "match_points")


def summary(env: SeasonsEnv, loaded: Current[Season], caller: Caller) -> Json:
    season = loaded.state
    return {
        "id": loaded.id,
        "name": env.views.title(loaded, caller),
        "organiser": season.organiser._asdict(),
        **season.scoring._asdict(),
        "created_at": format_instant(season.created_at),
    }


def view(env: SeasonsEnv, loaded: Current[Season], caller: Caller) -> Json:
    """It has only the stages that the caller may see, so a private stage's results stay private."""
    season, every = loaded.state, env.tournaments.stages(loaded.id)
    count_work(sum(len(x.state.entrants) * len(x.state.rounds) for x in every) // _ROWS_AN_EVENT)
    stages = [stage for stage in every if stage.is_visible(caller)]
    same_as = _merges_among({id for stage in stages for id in stage.people}, season.same_as)
    results = [stage_of(stage.state, same_as) for stage in stages]
    people: dict[str, Person] = {}
    for stage in stages:
        people |= env.views.people(stage, caller)
    return summary(env, loaded, caller) | {
        "stages": [
            {
                "id": stage.id,
                "name": env.views.title(stage, caller),
                "status": stage.state.status,
                "venue": stage.state.regulations.venue,
                "counts": result is not None,
            }
            for stage, result in zip(stages, results, strict=True)
        ],
        "stages_left_out": max(0, env.tournaments.index.count(stages_of(loaded.id)) - len(stages)),
        "merged": [{"entrant": id, "into": main} for id, main in same_as.items()],
        "standings": [
            {
                "rank": rank,
                **row._asdict(),
                "name": (person := people.get(row.entrant)) and person.name,
                "club": person and person.club,
                "stages_played": sum(result is not None for result in row.results),
                "results": [result and result._asdict() for result in row.results],
            }
            for rank, row in enumerate(season_standings(results, season.scoring), start=1)
        ],
    }


def _merges_among(visible: set[str], same_as: dict[str, str]) -> dict[str, str]:
    """Where a person's main id is only in private stages, the first visible one takes its place."""
    stand_ins: dict[str, str] = {}
    merges = {
        id: main if main in visible else stand_ins.setdefault(main, id)
        for id, main in same_as.items()
        if id in visible
    }
    return {id: main for id, main in merges.items() if id != main}


def season_csv(season: Json, separator: str) -> Iterator[bytes]:
    """From its `view`: a row a person, with four columns for each stage."""
    who, stages = ("rank", "entrant", "name", "club"), range(1, len(season["stages"]) + 1)
    header = [
        *who,
        *(f"stage_{n}_{name}" for n in stages for name in StageResult._fields),
        *_TOTALS,
    ]

    def cells(row: Json) -> list[object]:
        played = (map((result or {}).get, StageResult._fields) for result in row["results"])
        return [*map(row.get, who), *chain(*played), *map(row.get, _TOTALS)]

    return as_csv(header, map(cells, season["standings"]), separator)
