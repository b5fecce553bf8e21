"""What can happen in a tournament. These names and fields are stored for ever.

They hold ids and never a name, not even the tournament's, so nothing here needs erasing.
A `note` is the id of someone's words, which are kept outside the history too.
"""

from dataclasses import dataclass
from typing import ClassVar

from zole.instants import Instant
from zole.terms import Actor, Reason
from zole.tournaments.terms import (
    CalledBy,
    EndReason,
    Regulations,
    RulesVersion,
    RulingKind,
    TableAct,
)


@dataclass(frozen=True, slots=True)
class Event:
    """Something that happened. Its type in JSON is its class name in snake case."""

    version: ClassVar[int] = 1
    sealed: ClassVar[tuple[str, ...]] = ()


@dataclass(frozen=True, slots=True)
class TournamentCreated(Event):
    """Always first: the regulations, and the version of the rules that it is judged under."""

    version = 2
    rules_version: RulesVersion
    regulations: Regulations
    organiser: Actor


@dataclass(frozen=True, slots=True)
class RegulationsChanged(Event):
    """The organiser edited the regulations before the start. These are all of them."""

    regulations: Regulations


@dataclass(frozen=True, slots=True)
class RulesUpgraded(Event):
    """It began under an earlier version of the rules. What follows is judged under this one."""

    rules_version: RulesVersion


@dataclass(frozen=True, slots=True)
class LotCommitted(Event):
    """The service bound itself to the seed of the lot. It is sealed until entries have closed.

    A restore from a backup replaces it, if the lot has not been drawn.
    """

    sealed = ("seed",)
    commitment: str
    seed: str = ""


@dataclass(frozen=True, slots=True)
class EntrantChainCommitted(Event):
    """An entrant gave the tip of a hash chain, for the lot and then for their tables."""

    player: str
    tip: str


@dataclass(frozen=True, slots=True)
class LotRevealsOpened(Event):
    """The field and its chains are fixed. Each entrant with a chain owes a value for the lot."""

    deadline: Instant


@dataclass(frozen=True, slots=True)
class LotValueRevealed(Event):
    """A chain's next value goes into the lot, and becomes the chain's tip."""

    player: str
    value: str


@dataclass(frozen=True, slots=True)
class LotRevealMissed(Event):
    """A value did not come in time. The lot is drawn without it, and that chain ends."""

    player: str


@dataclass(frozen=True, slots=True)
class EntrantChainsEnded(Event):
    """The tournament came back from a backup, so every chain ends: its next values may be known."""


@dataclass(frozen=True, slots=True)
class FeeRequested(Event):
    """A person may enter once their wallet has paid the fee, under the name `payment`."""

    player: str
    payment: str


@dataclass(frozen=True, slots=True)
class EntryAbandoned(Event):
    """A person who was asked for the fee did not enter. If it was paid, it goes back."""

    player: str
    payment: str


@dataclass(frozen=True, slots=True)
class PlayerEntered(Event):
    """A person entered and paid `fee`. `entropy` is the SHA-256 of what they added to the lot."""

    player: str
    fee: int
    payment: str | None
    entropy: str | None


@dataclass(frozen=True, slots=True)
class EntrantsAdded(Event):
    """A hall's secretary entered these people."""

    entrants: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class AssistantAdded(Event):
    """This player may enter a hall's results."""

    player: str


@dataclass(frozen=True, slots=True)
class AssistantRemoved(Event):
    """This player may no longer enter results."""

    player: str


@dataclass(frozen=True, slots=True)
class BotEntered(Event):
    """The organiser added a bot to the field."""

    entrant: str
    level: str


@dataclass(frozen=True, slots=True)
class PlayerWithdrew(Event):
    """A person will not be seated again. Before the start, they leave the field altogether."""

    player: str


@dataclass(frozen=True, slots=True)
class PlayerMarkedAbsent(Event):
    """A person was away for a whole round, and will not be seated again unless they return."""

    player: str


@dataclass(frozen=True, slots=True)
class PlayerReturned(Event):
    """A person who withdrew or was absent is back for the next round, with what they had."""

    player: str


@dataclass(frozen=True, slots=True)
class EntrantRemoved(Event):
    """A person or a bot was removed, and can neither return nor win a prize."""

    entrant: str


@dataclass(frozen=True, slots=True)
class FeeRefunded(Event):
    """A person's entry fee went back to them."""

    player: str
    chips: int
    payment: str


@dataclass(frozen=True, slots=True)
class TournamentStarted(Event):
    """The lot was drawn. Its order seats the first round, and breaks the last ties."""

    lot: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class RoundSeated(Event):
    """Who sits where was decided. `tables` has the entrants by seat, table 1 first."""

    round: int
    tables: tuple[tuple[str, ...], ...]


@dataclass(frozen=True, slots=True)
class RoundStarted(Event):
    """Every table of the round has been made and dealt. Time is called at `ends_at`."""

    round: int
    ends_at: Instant | None


@dataclass(frozen=True, slots=True)
class TimeCalled(Event):
    """Each table finishes the deal in hand and closes. Any still open at `stops_at` is stopped."""

    round: int
    called_by: CalledBy
    stops_at: Instant


@dataclass(frozen=True, slots=True)
class RoundStopped(Event):
    """Each table that is still open throws in its deal, and closes with its scores as they are."""

    round: int
    called_by: CalledBy


@dataclass(frozen=True, slots=True)
class OperatorIntervened(Event):
    """An operator acted at one of the tables. `seq` is the act's event in the table's history."""

    round: int
    table: int
    seq: int
    act: TableAct
    reason: Reason


@dataclass(frozen=True, slots=True)
class ScoresChanged(Event):
    """An unfinished table's points by seat, after so many deals."""

    round: int
    table: int
    deals: int
    points: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class TableFinished(Event):
    """A table's result, by seat. `head` is the hash of the event that closed it.

    `head` is null if the table's history could not be read. Every seat then has 0 points.
    `took_part` are the seats whose people played for themselves. It and the number of finished
    `deals` are null under version 1 of the rules.
    """

    version = 2
    round: int
    table: int
    points: tuple[int, ...]
    match_points: tuple[int, ...]
    head: str | None
    deals: int | None = None
    took_part: tuple[int, ...] | None = None


@dataclass(frozen=True, slots=True)
class SheetEntered(Event):
    """A hall table's result, by seat, on a person's word. A later one corrects an earlier one."""

    round: int
    table: int
    points: tuple[int, ...]
    match_points: tuple[int, ...]
    entered_by: Actor
    note: str | None


@dataclass(frozen=True, slots=True)
class SeatsSwapped(Event):
    """Two entrants in a hall changed places."""

    round: int
    first: str
    second: str


@dataclass(frozen=True, slots=True)
class ClockSet(Event):
    """A hall's round ends so many minutes from now. The clock is only shown."""

    round: int
    minutes: int


@dataclass(frozen=True, slots=True)
class RulingMade(Event):
    """A referee's decision. `points` and `match_points` are what a penalty takes off."""

    number: int
    kind: RulingKind
    entrant: str
    round: int
    points: int
    match_points: int
    note: str


@dataclass(frozen=True, slots=True)
class RulingRevoked(Event):
    """The ruling with this number no longer counts."""

    number: int


@dataclass(frozen=True, slots=True)
class RoundFinished(Event):
    """Every table of the round has its result."""

    round: int


@dataclass(frozen=True, slots=True)
class TournamentPaused(Event):
    """No further round is seated until the organiser resumes. A running round plays on."""


@dataclass(frozen=True, slots=True)
class TournamentResumed(Event):
    """Rounds are seated again."""


@dataclass(frozen=True, slots=True)
class PrizeAwarded(Event):
    """A person won chips from the pool. `place` counts only those who could win a prize."""

    player: str
    place: int
    chips: int


@dataclass(frozen=True, slots=True)
class TournamentFinished(Event):
    """Last, unless it was cancelled: the entrants, best first, and their totals in that order."""

    reason: EndReason
    standings: tuple[str, ...]
    match_points: tuple[int, ...]
    points: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class TournamentReopened(Event):
    """A finished hall can be corrected, and its standings are not final until it finishes again."""

    note: str


@dataclass(frozen=True, slots=True)
class TournamentCancelled(Event):
    """Last, if it was called off. Every fee has been refunded, and open tables are stopped."""

    reason: EndReason
