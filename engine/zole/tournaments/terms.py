"""A tournament's regulations, its closed vocabularies, and the values that events share."""

from typing import Literal, NamedTuple, TypeAlias

from zole.errors import InvalidError
from zole.instants import Instant
from zole.rules import Rules, check_rules

# Version 2 guards the fees: see `Tournament.guards_fees`. It also gives no match points for a table
# that finished no deal, and no prize to someone who was removed or took no part.
RulesVersion: TypeAlias = Literal[1, 2]
Status: TypeAlias = Literal["open", "playing", "finished", "cancelled"]
SpareTables: TypeAlias = Literal["three", "five"]
EntrantStatus: TypeAlias = Literal["active", "withdrawn", "absent", "removed"]
RoundPhase: TypeAlias = Literal["seating", "playing", "last_deal", "stopped", "finished"]
CalledBy: TypeAlias = Literal["clock", "organiser"]
EndReason: TypeAlias = Literal["completed", "too_few_players", "organiser", "not_started"]
TableAct: TypeAlias = Literal["paused", "resumed", "deal_voided", "closed"]
Venue: TypeAlias = Literal["online", "hall"]
RulingKind: TypeAlias = Literal["warning", "penalty", "round_disqualification", "disqualification"]
# Match points by place, first place first, for each size of table: "3", "4" or "5".
Scale: TypeAlias = dict[str, tuple[int, ...]]

LATEST_RULES_VERSION: RulesVersion = 2
FEWEST_PLAYERS = 3
MOST_ENTRANTS = 1_500  # So that the final standings fit in one line of an export.
MOST_BOTS = 20
MOST_PRIZES = 100
MOST_ASSISTANTS = 20
MOST_RULINGS = 1_000
MOST_SHEET_VERSIONS = 20
MOST_POINTS = 10_000  # Of a score on a sheet, a penalty, or a place's match points.
TABLE_SIZES = ("3", "4", "5")
# Fees, the register and who has seen what depend on these, so they are never edited.
FIXED_REGULATIONS = ("venue", "season", "private", "rated", "entry_fee")
LONGEST_NOTICE_MS = 366 * 24 * 3600 * 1000
RANGES = {
    "rounds": (1, 30),
    "seats": (3, 4),
    "round_minutes": (1, 43_200),
    "break_seconds": (0, 604_800),
    "entry_fee": (0, 1_000_000_000),
    "max_entrants": (FEWEST_PLAYERS, MOST_ENTRANTS),
}


class Regulations(NamedTuple):
    """How a tournament is played. They are fixed once it has started."""

    rounds: int
    rules: Rules
    seats: int = 4
    spare_tables: SpareTables = "three"
    starts_at: Instant | None = None
    round_minutes: int | None = None
    break_seconds: int = 60
    private: bool = False
    rated: bool = False
    entry_fee: int = 0
    prizes: tuple[int, ...] = ()  # Percentages of the pool, first place first.
    venue: Venue = "online"
    season: str | None = None
    match_points: Scale | None = None  # A size of table that it lacks has the federation's.
    max_entrants: int = MOST_ENTRANTS


def check_regulations(regulations: Regulations) -> None:
    check_rules(regulations.rules)
    for name, (least, most) in RANGES.items():
        value = getattr(regulations, name)
        if value is not None and not least <= value <= most:
            raise _invalid(f"{name} must be a whole number from {least} to {most}.", name)
    if regulations.venue == "online" and regulations.rules.deals is None:
        raise _invalid("A round needs a fixed length: set rules.deals.")
    if regulations.venue == "hall" and (regulations.entry_fee or regulations.rated):
        raise _invalid("A hall has no entry_fee in chips, and is not rated.")
    _check_scale(regulations.match_points or {})
    if regulations.rules.stake:
        raise _invalid("A tournament's tables have no stake. Set an entry_fee instead.")
    prizes = regulations.prizes
    if prizes and not regulations.entry_fee:
        raise _invalid("prizes are shares of the entry fees, so they need an entry_fee.", "prizes")
    if len(prizes) > MOST_PRIZES or sum(prizes) > 100 or any(share < 1 for share in prizes):
        raise _invalid(
            "prizes are percentages of the pool: each 1 or more, and 100 at most in all.", "prizes"
        )
    if list(prizes) != sorted(prizes, reverse=True):
        raise _invalid(
            "prizes go from first place down, and none may exceed the one before it.", "prizes"
        )


def _check_scale(scale: Scale) -> None:
    for size, places in scale.items():
        if size not in TABLE_SIZES or len(places) != int(size):
            raise _invalid("match_points needs one number for each place at a table of 3, 4 or 5.")
        if list(places) != sorted(places, reverse=True):
            raise _invalid(
                "match_points go from first place down, and none exceeds the one before."
            )
        if places[0] > MOST_POINTS or places[-1] < 0:
            raise _invalid(f"match_points are from 0 to {MOST_POINTS}.")


def _invalid(detail: str, field: str | None = None) -> InvalidError:
    return InvalidError("invalid_tournament", detail, field)
