"""What can be asked of a tournament."""

from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from zole.instants import Instant
from zole.shuffle import Seed
from zole.terms import Actor, Reason
from zole.tournaments.terms import (
    LATEST_RULES_VERSION,
    Regulations,
    RulesVersion,
    RulingKind,
    TableAct,
)


@dataclass(frozen=True, slots=True)
class CreateTournament:
    """The sender is the organiser, and is not entered."""

    regulations: Regulations
    lot_seed: Seed
    rules_version: RulesVersion = LATEST_RULES_VERSION


@dataclass(frozen=True, slots=True)
class UpgradeRules:
    """Go on under a later version of the rules. If it has that one, or is over, nothing changes."""

    rules_version: RulesVersion = LATEST_RULES_VERSION


@dataclass(frozen=True, slots=True)
class Enter:
    """Enter, or return after withdrawing. `entropy` is an `entropy_digest`, for the lot.

    Where a fee is due, `payment` names the chips that the player's wallet has set aside for it.
    """

    entropy: str | None = None
    payment: str | None = None
    chain: str | None = None  # The tip of an entropy chain.


@dataclass(frozen=True, slots=True)
class Reveal:
    """Give the next value of one's entropy chain, for the lot."""

    value: str


@dataclass(frozen=True, slots=True)
class RenewSecrets:
    """The tournament came back from a backup. `lot_seed` is for a lot that is not yet drawn."""

    lot_seed: Seed


@dataclass(frozen=True, slots=True)
class RequestFee:
    """How format 2 began a paid entry. Audits decide it again; the service no longer sends it."""

    payment: str


@dataclass(frozen=True, slots=True)
class AbandonEntry:
    """The fee was refused, or its entry never came. If it did come, this does nothing."""

    payment: str


@dataclass(frozen=True, slots=True)
class RecallFee:
    """The chips that paid this fee were charged back: it leaves the pool, and its payer the field.

    Once the tournament has started they cannot return. A repeat does nothing.
    """

    player: str


@dataclass(frozen=True, slots=True)
class Withdraw:
    pass


@dataclass(frozen=True, slots=True)
class AddBot:
    level: str


@dataclass(frozen=True, slots=True)
class Remove:
    entrant: str


@dataclass(frozen=True, slots=True)
class Start:
    pass


@dataclass(frozen=True, slots=True)
class Pause:
    pass


@dataclass(frozen=True, slots=True)
class Resume:
    pass


@dataclass(frozen=True, slots=True)
class EndRound:
    """End this round after the deals in hand, or `at_once`, without them."""

    round: int
    at_once: bool = False


@dataclass(frozen=True, slots=True)
class Cancel:
    pass


@dataclass(frozen=True, slots=True)
class Advance:
    """Do what has fallen due: start or give up, seat the next round, call time, or stop."""


@dataclass(frozen=True, slots=True)
class StartRound:
    """The round's tables have all been made. A repeat does nothing."""

    round: int


@dataclass(frozen=True, slots=True)
class RecordScores:
    """A table finished a deal and plays on. A repeat, or an older report, does nothing."""

    round: int
    table: int
    deals: int
    points: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class RecordResult:
    """A table closed. `absent` are the seats that were away throughout. A repeat does nothing.

    `deals` and `took_part` are as in `TableFinished`.
    """

    round: int
    table: int
    points: tuple[int, ...]
    absent: tuple[int, ...]
    head: str
    deals: int | None = None
    took_part: tuple[int, ...] | None = None


@dataclass(frozen=True, slots=True)
class WriteOffTable:
    """A stopped round's table cannot be read, so the round goes on without its scores."""

    round: int
    table: int


@dataclass(frozen=True, slots=True)
class RecordIntervention:
    """An operator acted at a table. A repeat does nothing."""

    round: int
    table: int
    seq: int
    act: TableAct
    reason: Reason


@dataclass(frozen=True, slots=True)
class ChangeRegulations:
    regulations: Regulations


@dataclass(frozen=True, slots=True)
class MakeRuling:
    """`note` is the id of the reason. `round` is the latest, unless it is given."""

    kind: RulingKind
    entrant: str
    note: str
    round: int | None = None
    points: int = 0
    match_points: int = 0


@dataclass(frozen=True, slots=True)
class RevokeRuling:
    number: int


@dataclass(frozen=True, slots=True)
class AddEntrants:
    """Enter these people in a hall. One who had withdrawn returns."""

    entrants: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class WithdrawEntrant:
    entrant: str


@dataclass(frozen=True, slots=True)
class SeatRound:
    """Seat a hall's next round, once every sheet is in."""


@dataclass(frozen=True, slots=True)
class SwapSeats:
    round: int
    first: str
    second: str


@dataclass(frozen=True, slots=True)
class SetClock:
    """Start the round's clock again, with the regulations' minutes unless others are given."""

    round: int
    minutes: int | None = None


@dataclass(frozen=True, slots=True)
class EnterSheet:
    """A hall table's points by seat. A correction needs the id of a `note`.

    `replaces` is the version of the result that the sender saw, or 0 if they saw none.
    """

    round: int
    table: int
    points: tuple[int, ...]
    note: str | None = None
    replaces: int | None = None


@dataclass(frozen=True, slots=True)
class Finish:
    """Make a hall's standings final."""


@dataclass(frozen=True, slots=True)
class Reopen:
    note: str


@dataclass(frozen=True, slots=True)
class AddAssistant:
    player: str


@dataclass(frozen=True, slots=True)
class RemoveAssistant:
    player: str


HallAction: TypeAlias = (
    AddEntrants
    | WithdrawEntrant
    | SeatRound
    | SwapSeats
    | SetClock
    | Finish
    | Reopen
    | AddAssistant
    | RemoveAssistant
)
OnlineAction: TypeAlias = AddBot | Pause | Resume | EndRound
OrganiserAction: TypeAlias = (
    ChangeRegulations
    | Remove
    | Start
    | Cancel
    | MakeRuling
    | RevokeRuling
    | OnlineAction
    | HallAction
)
Report: TypeAlias = RecordScores | RecordResult | WriteOffTable | RecordIntervention
Action: TypeAlias = (
    CreateTournament
    | UpgradeRules
    | Enter
    | Reveal
    | RenewSecrets
    | RequestFee
    | AbandonEntry
    | RecallFee
    | Withdraw
    | OrganiserAction
    | EnterSheet
    | Advance
    | StartRound
    | Report
)


class Command(NamedTuple):
    """An action with what makes deciding it pure: who sent it, and when."""

    action: Action
    by: Actor
    at: Instant = 0
