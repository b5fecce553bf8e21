"""Tournaments, as they are asked for and as they are shown."""

from typing import Any, get_args

from marshmallow import Schema, ValidationError, fields, validate, validates_schema

from zole.codec import Json
from zole.tournaments import terms
from zole.tournaments.codec import TOURNAMENT_CODEC
from zole.tournaments.standings import TieBreak
from zole.tournaments.terms import MOST_POINTS, MOST_PRIZES, RANGES, TABLE_SIZES, Scale
from zole_bots import LEVELS
from zole_service.features.tables.schemas.rules import RuleOptions, Rules
from zole_service.features.tournaments.names import MAX_NOTE_LENGTH, MAX_TITLE_LENGTH
from zole_service.http.describing import PathParameter
from zole_service.http.fields import (
    EXAMPLE_HASH,
    EXAMPLE_ID,
    Answer,
    Flag,
    QueryTime,
    VisibleText,
    about,
    always,
    csv_separator,
    entropy_chain,
    list_of,
    one_of,
    open_enum,
    some_id,
    time,
    whole,
)
from zole_service.http.paging import PageQuery, next_cursor

_MEANING = {
    "rounds": "How many rounds are played.",
    "rules": "Every table's rules. `deals` is the length of a round, and there is no `stake`. "
    "A hall needs none.",
    "seats": "The size of the tables. The default is 4.",
    "spare_tables": "The size of the last tables where the field does not divide by four.",
    "starts_at": "When it starts by itself. Null, the default, waits for the organiser: "
    "for 30 days, if there is a fee.",
    "round_minutes": "After so long, each table finishes its deal and closes. Null for no limit.",
    "break_seconds": "From a round's last result to the next round. The default is 60.",
    "private": "Hidden from all but its entrants and the invited.",
    "rated": "Whether its tables count toward ratings. Only an operator may ask for that.",
    "entry_fee": "The chips that each person pays into the pool.",
    "prizes": "Percentages of the pool, first place first. The house keeps the rest. "
    "An `entry_fee` needs them, if only as `[]`.",
    "venue": "`online`, the default, or `hall`: real cards, with results that a secretary enters.",
    "season": "The id of the season that it is a stage of.",
    "match_points": "By place, for each size of table. Null, the default, is the federation's.",
    "max_entrants": "The most that may enter. The default is 1,500.",
}


def _number(name: str, example: int, **options: Any) -> Any:
    return whole(*RANGES[name], _MEANING[name], example, **options)


def _invite() -> Any:
    metadata = about("The organiser's `invite`, which only a private tournament has.")
    return fields.String(allow_none=True, validate=validate.Length(max=64), metadata=metadata)


def _title(**options: Any) -> Any:
    metadata = about("In any script, with no control characters.", "Friday club evening")
    return VisibleText(MAX_TITLE_LENGTH, metadata, **options)


class _MatchPoints(fields.Raw):
    """A list by place for each size of table, or one list for all sizes."""

    _PLACES: Any = fields.List(
        whole(0, MOST_POINTS, "A place's.", 6), validate=validate.Length(3, 5)
    )

    def __init__(self) -> None:
        places = {"type": "array", "items": {"type": "integer"}, "minItems": 3, "maxItems": 5}
        by_size = {"type": "object", "properties": dict.fromkeys(TABLE_SIZES, places)}
        description = (
            f"{_MEANING['match_points']} One list, such as `[8, 5, 3, 1]`, serves every size, and "
            "gives 0 for a place that it lacks."
        )
        forms = {"anyOf": [places, by_size, {"type": "null"}]}
        super().__init__(allow_none=True, metadata=about(description) | forms)

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> Scale:
        if isinstance(value, dict):
            return {size: tuple(self._PLACES.deserialize(x)) for size, x in value.items()}
        places = (*self._PLACES.deserialize(value), 0, 0)
        return {size: places[: int(size)] for size in TABLE_SIZES}


class TournamentChanges(Schema):
    name = _title()
    rounds = _number("rounds", 4)
    rules = fields.Nested(RuleOptions, metadata=about(_MEANING["rules"]))
    seats = _number("seats", 4)
    spare_tables = one_of(get_args(terms.SpareTables), _MEANING["spare_tables"])
    starts_at = QueryTime(allow_none=True, metadata=about(_MEANING["starts_at"]))
    round_minutes = _number("round_minutes", 50, allow_none=True)
    break_seconds = _number("break_seconds", 60)
    private = Flag(metadata=about(_MEANING["private"], False))
    rated = Flag(metadata=about(_MEANING["rated"], False))
    entry_fee = _number("entry_fee", 0)
    prizes = fields.List(
        whole(1, 100, "A percentage.", 50),
        validate=validate.Length(max=MOST_PRIZES),
        metadata=about(_MEANING["prizes"], []),
    )
    venue = one_of(get_args(terms.Venue), _MEANING["venue"])
    season = fields.String(
        allow_none=True, validate=some_id("").validators, metadata=about(_MEANING["season"])
    )
    match_points = _MatchPoints()
    max_entrants = _number("max_entrants", 60)


class NewTournament(TournamentChanges):
    name = _title(required=True)
    rounds = _number("rounds", 4, required=True)

    @validates_schema
    def _has_rules_if_online(self, body: Json, **_: Any) -> None:
        if "rules" not in body and body.get("venue") != "hall":
            raise ValidationError("Missing data for required field.", "rules")


class NewRuling(Schema):
    entrant = fields.String(
        required=True, validate=validate.Length(1, 64), metadata=about("Whom it is on.", EXAMPLE_ID)
    )
    kind = one_of(get_args(terms.RulingKind), "What the referee decided.", required=True)
    reason = VisibleText(
        MAX_NOTE_LENGTH, about("For the staff and the entrant.", "Table talk"), required=True
    )
    round = whole(*RANGES["rounds"], "The default is the latest.", 1)
    points = whole(0, MOST_POINTS, "What a penalty takes off their points.", 0)
    match_points = whole(0, MOST_POINTS, "What a penalty takes off their match points.", 0)


class NewEntry(Schema):
    invite = _invite()
    entropy = fields.String(
        validate=validate.Length(1, 256),
        metadata=about("Any fresh random text. It goes into the lot.", "k3Jx9vQ2mB7w"),
    )
    entropy_chain = entropy_chain()


class LotReveal(Answer):
    deadline = time("The lot is drawn then, with or without your value.")
    commitment = always(fields.String, "The SHA-256 of the lot's seed.", EXAMPLE_HASH)
    tip = always(fields.String, "What your value must hash to.", EXAMPLE_HASH)
    tips = list_of(
        fields.String(allow_none=True),
        "Every entrant's, in the order of their ids. No other chain can count for the lot.",
        [EXAMPLE_HASH, None, None],
    )


class NewBotEntry(Schema):
    level = one_of(LEVELS, "How well it plays.", load_default="medium")


class RoundEnding(Schema):
    at_once = Flag(
        load_default=False,
        metadata=about("Throw in the deals in hand, instead of finishing them.", False),
    )


class TournamentQuery(Schema):
    invite = _invite()


class ResultsQuery(Schema):
    separator = csv_separator()


class TournamentsQuery(PageQuery):
    status = one_of(get_args(terms.Status), "Which to list.", load_default="open")


class TournamentActor(Answer):
    kind = open_enum(["player", "operator", "service"], "Who they are.")
    id = always(fields.String, "Null for the service.", EXAMPLE_ID, null=True)


class _Entry(Answer):
    status = open_enum(terms.EntrantStatus, "Only the `active` are seated in the next round.")
    table = always(fields.String, "The table in the running round.", EXAMPLE_ID, null=True)


class OwnEntry(_Entry):
    table_finished = always(fields.Boolean, "Whether that table has its result.", False)
    rank = always(fields.Integer, "Your place in the standings.", 1)


class Standing(_Entry):
    rank = always(fields.Integer, "From 1, with no ties.", 1)
    player = always(fields.String, "A player's id, or `bot-1`, `bot-2` and so on.", EXAMPLE_ID)
    entrant = always(fields.String, "The same id. In a hall it needs no account.", EXAMPLE_ID)
    name = always(fields.String, "Null for a bot, and once erased.", "Anna", null=True)
    club = always(fields.String, "In a hall, what tells them from a namesake.", null=True)
    number = always(fields.Integer, "In a hall, from 1 in order of entry.", null=True)
    table_number = always(fields.Integer, "In the latest round, until the end.", 2, null=True)
    seat = always(fields.Integer, "At that table, from 0.", 0, null=True)
    penalty_points = always(fields.Integer, "Already taken off `points`.", 0)
    penalty_match_points = always(fields.Integer, "Already taken off `match_points`.", 0)
    bot = always(fields.String, "A bot's level.", null=True)
    match_points = always(fields.Integer, "In all, with the running round as it stands.", 16)
    points = always(fields.Integer, "In all, with the running round as it stands.", 23)
    tie_break = open_enum(
        TieBreak, "What puts it ahead of the next row, if their match points are equal.", null=True
    )
    prize = always(fields.Integer, "The chips won, once it has finished.", 0)


class ListedTournament(Answer):
    id = always(fields.String, "The tournament's id.", EXAMPLE_ID)
    name = always(
        fields.String, "Null if it is erased or hidden.", "Friday club evening", null=True
    )
    version = always(fields.Integer, "The last event's `seq`.", 14)
    status = open_enum(terms.Status, "It takes entries until its last round is seated.")
    end_reason = open_enum(terms.EndReason, "Null until it ends.", null=True)
    organiser = always(TournamentActor, "Who made it.")
    rounds = always(fields.Integer, _MEANING["rounds"], 4)
    rules = always(Rules, _MEANING["rules"])
    seats = always(fields.Integer, _MEANING["seats"], 4)
    spare_tables = open_enum(terms.SpareTables, _MEANING["spare_tables"])
    starts_at = time(_MEANING["starts_at"], null=True)
    round_minutes = always(fields.Integer, _MEANING["round_minutes"], 50, null=True)
    break_seconds = always(fields.Integer, _MEANING["break_seconds"], 60)
    private = always(fields.Boolean, _MEANING["private"], False)
    rated = always(fields.Boolean, _MEANING["rated"], False)
    entry_fee = always(fields.Integer, _MEANING["entry_fee"], 0)
    prizes = list_of(fields.Integer, _MEANING["prizes"], [])
    venue = open_enum(terms.Venue, _MEANING["venue"])
    season = always(fields.String, _MEANING["season"], null=True)
    match_points = fields.Dict(
        fields.String(),
        fields.List(fields.Integer()),
        required=True,
        allow_none=True,
        metadata=about(_MEANING["match_points"]),
    )
    max_entrants = always(fields.Integer, _MEANING["max_entrants"], 60)
    role = open_enum(
        ["organiser", "assistant"], "Yours. An operator is as the organiser.", null=True
    )
    created_at = time("When it was made.")
    entrants = always(fields.Integer, "The size of the field.", 12)
    pool = always(fields.Integer, "The entry fees that were paid and not refunded.", 0)
    round = always(fields.Integer, "The latest round to be seated, or 0.", 0)
    round_ends_at = time("The running round's time limit.", null=True)
    next_round_at = time("When the break ends. Null outside a break, or if paused.", null=True)
    paused = always(fields.Boolean, "The next round is held back.", False)
    you = always(OwnEntry, "Null unless you have entered, and in a stream.", null=True)


class Ruling(Answer):
    number = always(fields.Integer, "From 1.", 1)
    kind = open_enum(terms.RulingKind, "What the referee decided.")
    entrant = always(fields.String, "Whom it is on.", EXAMPLE_ID)
    round = always(fields.Integer, "The round that it is about.", 1)
    points = always(fields.Integer, "What it takes off their points.", 0)
    match_points = always(fields.Integer, "What it takes off their match points.", 0)
    reason = always(fields.String, "Only for the staff and the entrant.", "Table talk", null=True)
    at = time("When it was made.")
    revoked = always(fields.Boolean, "It no longer counts.", False)


class PastReopening(Answer):
    at = time("When the finished hall was reopened.")
    note = always(fields.String, "Why. Only for the staff.", "A sheet was misread", null=True)


class Assistant(Answer):
    id = always(fields.String, "A player's id.", EXAMPLE_ID)
    name = always(fields.String, "Null once erased.", "Anna", null=True)


class Tournament(ListedTournament):
    head = always(fields.String, "The last event's hash.", EXAMPLE_HASH)
    now = time("The service's time.")
    reveal = always(LotReveal, "Null unless you owe a value for the lot.", null=True)
    lot_commitment = always(fields.String, "The SHA-256 of the lot's seed.", EXAMPLE_HASH)
    invite = always(fields.String, "For the organiser of a private one to pass on.", null=True)
    standings = list_of(Standing, "Best first. Before the start, in order of entry.")
    rulings = list_of(Ruling, "The referee's, oldest first.")
    reopenings = list_of(PastReopening, "Oldest first.")
    assistants = list_of(Assistant, "Only for the staff: the organiser, assistants and operators.")
    missing_tables = list_of(fields.Integer, "The running round's tables with no result.", [2])


class TournamentList(Answer):
    tournaments = list_of(ListedTournament, "Newest first.")
    next = next_cursor()


class ResultVersion(Answer):
    points = list_of(fields.Integer, "By seat.", [4, -2, -2])
    by = always(TournamentActor, "Who entered it.")
    at = time("When it was entered.")
    note = always(fields.String, "Why it was corrected. Only for the staff.", null=True)


class RoundTable(Answer):
    id = always(fields.String, "The table's id. Null in a hall.", EXAMPLE_ID, null=True)
    number = always(fields.Integer, "From 1.", 1)
    version = always(fields.Integer, "How many `versions` there are.", 1)
    versions = list_of(ResultVersion, "In a hall, each result that was entered, oldest first.")
    players = list_of(fields.String, "The entrants' ids, by seat.", [EXAMPLE_ID, "bot-1", "bot-2"])
    finished = always(fields.Boolean, "Whether its scores are final.", False)
    points = list_of(fields.Integer, "By seat. Null before any result.", [4, -2, -2], null=True)
    match_points = list_of(fields.Integer, "As the points stand.", [6, 3, 3], null=True)


class TournamentRound(Answer):
    round = always(fields.Integer, "Its number.", 1)
    status = open_enum(get_args(terms.RoundPhase)[1:], "`last_deal` once time has been called.")
    ends_at = time("Its time limit.", null=True)
    tables = list_of(RoundTable, "Table 1 first.")


class TournamentEvent(Answer):
    seq = always(fields.Integer, "Counts from 1, with no gap.", 3)
    type = open_enum(list(TOURNAMENT_CODEC.types), "Ignore a type that you do not know.")
    at = time("When it happened.")
    by = always(TournamentActor, "Who caused it.")
    data = always(fields.Dict, "The fields of its type: see docs/clients/tournaments.md.", {})
    hash = always(fields.String, "The tournament's `head` after this event.", EXAMPLE_HASH)


class TournamentEventPage(Answer):
    events = list_of(TournamentEvent, "In order.")
    next = always(fields.Integer, "Send it as `after` for the next page.", 3)
    head = always(fields.String, "The hash of the event `next`.", EXAMPLE_HASH)
    closed = always(fields.Boolean, "It has ended, and you have every event.", False)
    view = fields.Nested(Tournament, metadata=about("With `view=true`, on the last page."))


TOURNAMENT_ID = PathParameter(
    "tournament_id",
    "A tournament's `id`.",
    errors={404: "tournament_not_found", 500: "history_damaged"},
)
ROUND = PathParameter(
    "round", "A round's number, counted from 1.", 1, {"type": "integer", "minimum": 1}
)
ENTRANT_ID = PathParameter("entrant_id", "The `player` of a row of the standings.")
RULING = PathParameter("ruling", "A ruling's `number`.", 1, {"type": "integer", "minimum": 1})
