"""What is sent about seasons, and what is answered."""

from typing import Any, get_args

from marshmallow import Schema, fields

from zole.tournaments.seasons import MOST_STAGES, By
from zole.tournaments.terms import Status, Venue
from zole_service.features.tournaments.names import MAX_TITLE_LENGTH
from zole_service.features.tournaments.schemas import TournamentActor
from zole_service.http.describing import PathParameter
from zole_service.http.fields import (
    EXAMPLE_ID,
    Answer,
    VisibleText,
    about,
    always,
    list_of,
    one_of,
    open_enum,
    some_id,
    time,
    whole,
)
from zole_service.http.paging import next_cursor

_COUNTED = "How many of each entrant's best stages count. Null, the default, is all."
_BY = "Whether the stages' match points are added, which is the default, or their places."
_HIDDEN = "Null if it is erased, or hidden from you."


def _name(**options: Any) -> Any:
    described = about("In any script, with no control characters.", "Club championship 2027")
    return VisibleText(MAX_TITLE_LENGTH, described, **options)


class SeasonChanges(Schema):
    name = _name()
    counted = whole(1, MOST_STAGES, _COUNTED, 5, allow_none=True)
    by = one_of(get_args(By), _BY)


class NewSeason(SeasonChanges):
    name = _name(required=True)


class EntrantMerge(Schema):
    into = some_id("The entrant whose id and name the person keeps.", required=True)


class SeasonSummary(Answer):
    id = always(fields.String, "Give it as `season` when you create a stage.", EXAMPLE_ID)
    name = always(fields.String, _HIDDEN, "Club championship 2027", null=True)
    organiser = always(TournamentActor, "Who created it.")
    counted = always(fields.Integer, _COUNTED, 5, null=True)
    by = open_enum(By, _BY)
    created_at = time("When it was created.")


class SeasonStage(Answer):
    id = always(fields.String, "The tournament's id.", EXAMPLE_ID)
    name = always(fields.String, _HIDDEN, "Stage 1", null=True)
    status = open_enum(Status, "The tournament's status.")
    venue = open_enum(Venue, "Where it is played.")
    counts = always(fields.Boolean, "From its first result on, unless it is cancelled.", True)


class SeasonStageResult(Answer):
    place = always(fields.Integer, "Their rank in the stage.", 2)
    match_points = always(fields.Integer, "In the stage.", 34)
    points = always(fields.Integer, "In the stage.", 61)
    counted = always(fields.Boolean, "Whether it is among their best, and so in the totals.", True)


class SeasonStanding(Answer):
    rank = always(fields.Integer, "From 1.", 1)
    entrant = always(fields.String, "The person's id in every stage.", EXAMPLE_ID)
    name = always(fields.String, _HIDDEN, "Anna", null=True)
    club = always(fields.String, "If the secretary gave one.", "Ogre", null=True)
    match_points = always(fields.Integer, "Of their counted stages.", 150)
    points = always(fields.Integer, "Of their counted stages.", 212)
    places = always(fields.Integer, "Of their counted stages, which by places may be missed.", 14)
    stages_won = always(fields.Integer, "Counted or not.", 1)
    stages_played = always(fields.Integer, "Counted or not.", 6)
    results = list_of(
        fields.Nested(SeasonStageResult, allow_none=True),
        "In the order of `stages`. Null where they did not play, or the stage does not count.",
    )


class MergedEntrant(Answer):
    entrant = always(fields.String, "Their id in some stages.", EXAMPLE_ID)
    into = always(fields.String, "Their id in the standings.", EXAMPLE_ID)


class Season(SeasonSummary):
    stages = list_of(SeasonStage, "Oldest first.")
    stages_left_out = always(
        fields.Integer, "Stages that are private to others or cannot be read, so not added in.", 0
    )
    merged = list_of(MergedEntrant, "People who entered under more than one id.")
    standings = list_of(SeasonStanding, "Best first.")


class SeasonList(Answer):
    seasons = list_of(SeasonSummary, "Newest first.")
    next = next_cursor()


SEASON_ID = PathParameter(
    "season_id", "A season's `id`.", errors={404: "season_not_found", 500: "history_damaged"}
)
