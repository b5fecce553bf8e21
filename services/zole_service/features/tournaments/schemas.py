"""Tournaments, as they are asked for and as they are shown."""

from typing import Any, get_args

from marshmallow import Schema, fields, validate

from zole.tournaments import terms
from zole.tournaments.codec import TOURNAMENT_CODEC
from zole.tournaments.terms import MOST_PRIZES, RANGES
from zole_bots import LEVELS
from zole_service.features.tables.schemas.rules import RuleOptions, Rules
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
    list_of,
    one_of,
    open_enum,
    time,
    whole,
)
from zole_service.http.paging import PageQuery, next_cursor
from zole_service.text.names import MAX_NAME_LENGTH

_MEANING = {
    "rounds": "How many rounds are played.",
    "rules": "Every table's rules. `deals` is the length of a round, and there is no `stake`.",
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
}


def _number(name: str, example: int, **options: Any) -> Any:
    return whole(*RANGES[name], _MEANING[name], example, **options)


def _invite() -> Any:
    metadata = about("The organiser's `invite`, which only a private tournament has.")
    return fields.String(allow_none=True, validate=validate.Length(max=64), metadata=metadata)


class NewTournament(Schema):
    name = VisibleText(
        MAX_NAME_LENGTH,
        required=True,
        metadata=about("In any script, with no control characters.", "Friday club evening"),
    )
    rounds = _number("rounds", 4, required=True)
    rules = fields.Nested(RuleOptions, required=True, metadata=about(_MEANING["rules"]))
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


class NewEntry(Schema):
    invite = _invite()
    entropy = fields.String(
        validate=validate.Length(1, 256),
        metadata=about("Any fresh random text. It goes into the lot.", "k3Jx9vQ2mB7w"),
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


class OwnEntry(Answer):
    status = open_enum(terms.EntrantStatus, "Only the `active` are seated in the next round.")
    table = always(fields.String, "The table in the running round.", EXAMPLE_ID, null=True)


class Standing(OwnEntry):
    rank = always(fields.Integer, "From 1, with no ties.", 1)
    player = always(fields.String, "A player's id, or `bot-1`, `bot-2` and so on.", EXAMPLE_ID)
    name = always(fields.String, "Null for a bot, and once erased.", "Anna", null=True)
    bot = always(fields.String, "A bot's level.", null=True)
    match_points = always(fields.Integer, "In all, with the running round as it stands.", 16)
    points = always(fields.Integer, "In all, with the running round as it stands.", 23)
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
    created_at = time("When it was made.")
    entrants = always(fields.Integer, "The size of the field.", 12)
    pool = always(fields.Integer, "The entry fees that were paid and not refunded.", 0)
    round = always(fields.Integer, "The latest round to be seated, or 0.", 0)
    round_ends_at = time("The running round's time limit.", null=True)
    next_round_at = time("When the break ends. Null outside a break, or if paused.", null=True)
    paused = always(fields.Boolean, "The next round is held back.", False)
    you = always(OwnEntry, "Null unless you have entered, and in a stream.", null=True)


class Tournament(ListedTournament):
    head = always(fields.String, "The last event's hash.", EXAMPLE_HASH)
    now = time("The service's time.")
    lot_commitment = always(fields.String, "The SHA-256 of the lot's seed.", EXAMPLE_HASH)
    invite = always(fields.String, "For the organiser of a private one to pass on.", null=True)
    standings = list_of(Standing, "Best first. Before the start, in order of entry.")


class TournamentList(Answer):
    tournaments = list_of(ListedTournament, "Newest first.")
    next = next_cursor()


class RoundTable(Answer):
    id = always(fields.String, "The table's id.", EXAMPLE_ID)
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
