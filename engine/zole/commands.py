"""What can be asked of a table."""

from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from zole.cards import Card, Hand
from zole.instants import Instant
from zole.rake import Rake
from zole.rulebook import LATEST_RULES_VERSION, RulesVersion
from zole.rules import Rules
from zole.shuffle import Layout, Seed
from zole.terms import Actor, BidName, BotFill, Fixture, Occupant, Origin, Reason

# The most that one command uses: it may commit to a deal's seed, start it, and commit to the next.
SEEDS_PER_COMMAND = 2


@dataclass(frozen=True, slots=True)
class Cut:
    position: int


@dataclass(frozen=True, slots=True)
class Look:
    pass


@dataclass(frozen=True, slots=True)
class Bid:
    contract: BidName


@dataclass(frozen=True, slots=True)
class Bury:
    cards: Hand


@dataclass(frozen=True, slots=True)
class Play:
    card: Card


@dataclass(frozen=True, slots=True)
class Concede:
    pass


@dataclass(frozen=True, slots=True)
class Resume:
    pass


@dataclass(frozen=True, slots=True)
class CreateTable:
    """A player who sends it sits at seat 0. Bots take the last seats.

    A tournament's table has a `fixture`, and is made with all its `occupants` seated. `tips`
    are those of their entropy chains, by seat.
    """

    rules: Rules
    seats: int = 3
    bots: tuple[str, ...] = ()
    origin: Origin = "player"
    private: bool = False
    first_dealer: int | None = None
    preset_deals: tuple[Layout, ...] = ()
    expires_at: Instant | None = None
    rematch_of: str | None = None
    bot_fill: BotFill | None = None
    rules_version: RulesVersion = LATEST_RULES_VERSION
    fixture: Fixture | None = None
    occupants: tuple[Occupant, ...] = ()
    rake: Rake | None = None
    tips: tuple[str | None, ...] = ()


@dataclass(frozen=True, slots=True)
class Join:
    seat: int | None = None
    bot_fill: BotFill | None = None


@dataclass(frozen=True, slots=True)
class AddBot:
    level: str
    seat: int | None = None


@dataclass(frozen=True, slots=True)
class Leave:
    pass


@dataclass(frozen=True, slots=True)
class TopUp:
    """Bring more chips to one's seat. It is not a move, since the chips must be held first."""

    chips: int


@dataclass(frozen=True, slots=True)
class GiveChain:
    """Start an entropy chain at one's seat, or replace the one that it has."""

    tip: str


@dataclass(frozen=True, slots=True)
class Reveal:
    """Give the next value of one's entropy chain."""

    value: str


@dataclass(frozen=True, slots=True)
class Unseat:
    """Free a seat of a waiting table: one's own or, from seat 0 of a player's table, any.

    A staked table keeps its last bot. Rules version 1 did not say so, so there a command that an
    auditor has read `from_history` may remove it. A new command never may.
    """

    seat: int
    from_history: bool = False


@dataclass(frozen=True, slots=True)
class EndWait:
    """The table has waited as long as it may: fill it with bots, or bring it to a close.

    The service sends it, or a `timeout` when a turn to top up or to reveal runs out.
    """


@dataclass(frozen=True, slots=True)
class GiveTimeBack:
    """The service was down between these times."""

    since: Instant
    until: Instant


@dataclass(frozen=True, slots=True)
class EndRound:
    """The table's round is over: close after the deal in hand, or `at_once`, without it."""

    at_once: bool = False


@dataclass(frozen=True, slots=True)
class EndCredit:
    """The players' wallets do not cover their seats: close after the deal in hand, if any."""


@dataclass(frozen=True, slots=True)
class PauseTable:
    reason: Reason


@dataclass(frozen=True, slots=True)
class ResumeTable:
    reason: Reason


@dataclass(frozen=True, slots=True)
class VoidDeal:
    reason: Reason


@dataclass(frozen=True, slots=True)
class CloseTable:
    reason: Reason


@dataclass(frozen=True, slots=True)
class RenewSecrets:
    """The table came back from a backup, so its cards and its next seed may have been seen."""


Move: TypeAlias = Cut | Look | Bid | Bury | Play | Concede | Resume
Intervention: TypeAlias = PauseTable | ResumeTable | VoidDeal | CloseTable | RenewSecrets
Action: TypeAlias = (
    Move
    | Intervention
    | CreateTable
    | Join
    | AddBot
    | Leave
    | Unseat
    | TopUp
    | GiveChain
    | Reveal
    | EndWait
    | GiveTimeBack
    | EndRound
    | EndCredit
)


class Command(NamedTuple):
    """An action with all that makes deciding it pure: who, when, and fresh randomness.

    `entropy` is an `entropy_digest`. `turn` and `deal` are guards: the command is refused unless
    that turn or deal is the current one. `chain` is the tip of an entropy chain, which a player may
    send with a creation, a join or a move.
    """

    action: Action
    by: Actor
    at: Instant = 0
    seeds: tuple[Seed, ...] = ()
    entropy: str | None = None
    turn: int | None = None
    deal: int | None = None
    chain: str | None = None
