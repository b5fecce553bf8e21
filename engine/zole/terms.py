"""The game's closed vocabularies, and the small values that events and state share."""

from typing import Literal, NamedTuple, TypeAlias

from zole.instants import Instant

BidName: TypeAlias = Literal["pass", "lielais", "zole", "melnais", "mazais"]
Contract: TypeAlias = Literal["lielais", "zole", "melnais", "mazais", "galds", "galdins", "rondo"]
Phase: TypeAlias = Literal["cutting", "bidding", "burying", "playing"]
Status: TypeAlias = Literal["waiting", "playing", "paused", "closed"]
Origin: TypeAlias = Literal["player", "operator", "quick_match", "rematch", "sample", "tournament"]
Outcome: TypeAlias = Literal["won", "lost", "played", "passed_out"]
Grade: TypeAlias = Literal[
    "all_tricks", "91_or_more", "61_to_90", "31_to_60", "30_or_fewer", "no_tricks"
]
ActorKind: TypeAlias = Literal["player", "bot", "timeout", "away", "operator", "service"]
AwayReason: TypeAlias = Literal["timeouts", "idle"]
# An operator's own words go into the operator log; a history holds only one of these codes.
Reason: TypeAlias = Literal["dispute", "misconduct", "fault", "maintenance", "other"]
VoidReason: TypeAlias = Literal["operator", "table_closed", "restored", "idle", "round_ended"]
ClosedReason: TypeAlias = Literal[
    "completed",
    "player_left",
    "all_away",
    "away_too_long",
    "idle",
    "expired",
    "empty",
    "operator",
    "out_of_chips",
    "round_ended",
]


class Actor(NamedTuple):
    """Who caused something. Players and operators have an `id`, which is never a name."""

    kind: ActorKind
    id: str | None = None


SERVICE = Actor("service")  # For what the service does by itself, such as ending a wait.


class Pules(NamedTuple):
    """The open pules: the common ones, and each seat's own."""

    common: int
    personal: tuple[int, ...]

    @property
    def any_open(self) -> bool:
        return bool(self.common or any(self.personal))


class Fixture(NamedTuple):
    """A table's place in a tournament: its round, and its number in that round."""

    tournament: str
    round: int
    table: int
    rated: bool


class Occupant(NamedTuple):
    """Who is given a seat: a player, by id, or a bot, by level."""

    player: str | None = None
    bot: str | None = None


class BotFill(NamedTuple):
    """A waiting player's wish: at this time, give the empty seats to bots of this level."""

    at: Instant
    level: str
