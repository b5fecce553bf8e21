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

LATEST_RULES_VERSION: RulesVersion = 2
FEWEST_PLAYERS = 3
MOST_ENTRANTS = 1_500  # So that the final standings fit in one line of an export.
MOST_BOTS = 20
MOST_PRIZES = 100
LONGEST_NOTICE_MS = 366 * 24 * 3600 * 1000
RANGES = {
    "rounds": (1, 30),
    "seats": (3, 4),
    "round_minutes": (1, 43_200),
    "break_seconds": (0, 604_800),
    "entry_fee": (0, 1_000_000_000),
}


class Regulations(NamedTuple):
    """How a tournament is played. They are fixed when it is created."""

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


def check_regulations(regulations: Regulations) -> None:
    check_rules(regulations.rules)
    for name, (least, most) in RANGES.items():
        value = getattr(regulations, name)
        if value is not None and not least <= value <= most:
            raise _invalid(f"{name} must be a whole number from {least} to {most}.")
    if regulations.rules.deals is None:
        raise _invalid("A round needs a fixed length: set rules.deals.")
    if regulations.rules.stake:
        raise _invalid("A tournament's tables have no stake. Set an entry_fee instead.")
    prizes = regulations.prizes
    if prizes and not regulations.entry_fee:
        raise _invalid("prizes are shares of the entry fees, so they need an entry_fee.")
    if len(prizes) > MOST_PRIZES or sum(prizes) > 100 or any(share < 1 for share in prizes):
        raise _invalid(
            "prizes are percentages of the pool: each 1 or more, and 100 at most in all."
        )
    if list(prizes) != sorted(prizes, reverse=True):
        raise _invalid("prizes go from first place down, and none may exceed the one before it.")


def _invalid(detail: str) -> InvalidError:
    return InvalidError("invalid_tournament", detail)
