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
from zole_service.http.callers import Caller
from zole_service.text.printable import as_csv
from zole_service.work import count_work

_ROWS_AN_EVENT = 10  # So many rows of a stage's standings cost about as much as reading an event.
_TOTALS = ("stages_played", "stages_won", "places", "points", "match_points")


def summary(env: SeasonsEnv, loaded: Current[Season], caller: Caller) -> Json:
    season = loaded.state
    shows_name = env.views.shows_words(season.organiser, caller, loaded.now)
    return {
        "id": loaded.id,
        "name": env.names.get(loaded.id) if shows_name else None,
        "organiser": season.organiser._asdict(),
        **season.scoring._asdict(),
        "created_at": format_instant(season.created_at),
    }


def view(env: SeasonsEnv, loaded: Current[Season], caller: Caller) -> Json:
    """It has only the stages that the caller may see, so a private stage's results stay private."""
    season, listed = loaded.state, env.tournaments.index.count(stages_of(loaded.id))
    stages, results, people = [], [], dict[str, Json]()
    for each in env.tournaments.stages(loaded.id):
        count_work(len(each.state.entrants) * len(each.state.rounds) // _ROWS_AN_EVENT)
        if each.is_visible(caller):
            own = env.views.summary(each, caller)
            results.append(stage_of(each.state, season.same_as))
            stages.append({name: own[name] for name in ("id", "name", "status", "venue")})
            stages[-1]["counts"] = results[-1] is not None
            people |= {row["entrant"]: row for row in env.views.standings(each, caller)}
    standings = [
        {
            "rank": rank,
            **row._asdict(),
            **{name: people.get(row.entrant, {}).get(name) for name in ("name", "club")},
            "stages_played": sum(result is not None for result in row.results),
            "results": [result and result._asdict() for result in row.results],
        }
        for rank, row in enumerate(season_standings(results, season.scoring), start=1)
    ]
    return summary(env, loaded, caller) | {
        "stages": stages,
        "stages_left_out": max(0, listed - len(stages)),
        "merged": [
            {"entrant": id, "into": to} for id, to in season.same_as.items() if id in people
        ],
        "standings": standings,
    }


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
