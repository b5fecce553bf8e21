"""What can happen at a table. Stored events are never rewritten.

To change an event's fields, raise its `version` and add a step to `zole.upcasters`.

A field listed in `sealed` is hidden: it stays out of the hash chain and the public export until
the deal that the event names is over. Such a field has a default, which stands in for it until
then.
"""

from dataclasses import dataclass
from typing import ClassVar

from zole.cards import Card, Hand
from zole.instants import Instant
from zole.rake import Rake
from zole.rulebook import RulesVersion
from zole.rules import Rules
from zole.terms import (
    AwayReason,
    BidName,
    BotFill,
    ClosedReason,
    Contract,
    Fixture,
    Grade,
    Origin,
    Outcome,
    Pules,
    Reason,
    VoidReason,
)
from zole.tricks import Played


@dataclass(frozen=True, slots=True)
class Event:
    """Something that happened. Its type in JSON is its class name in snake case."""

    version: ClassVar[int] = 1
    sealed: ClassVar[tuple[str, ...]] = ()


@dataclass(frozen=True, slots=True)
class TableCreated(Event):
    """Always first: the options, and the version of the rules that the table is judged under."""

    version = 2
    rules_version: RulesVersion
    rules: Rules
    seats: int
    origin: Origin
    private: bool
    preset_deals: int
    first_dealer: int | None
    expires_at: Instant | None
    rematch_of: str | None


@dataclass(frozen=True, slots=True)
class FixtureSet(Event):
    """The table belongs to a round of a tournament, which gives out its seats."""

    fixture: Fixture


@dataclass(frozen=True, slots=True)
class RakeSet(Event):
    """The house will take this share of each seat's net win, if the table counts."""

    rake: Rake


@dataclass(frozen=True, slots=True)
class DealPreset(Event):
    """An operator chose this deal's cards."""

    sealed = ("hands", "talon")
    deal: int
    hands: tuple[Hand, ...] = ()
    talon: Hand = ()


@dataclass(frozen=True, slots=True)
class SeedCommitted(Event):
    """The service bound itself to the seed of a deal that has not begun."""

    sealed = ("seed",)
    deal: int
    commitment: str
    seed: str = ""


@dataclass(frozen=True, slots=True)
class EntropyAdded(Event):
    """The SHA-256 of the sender's `entropy` goes into the next shuffle, unless that has chains."""

    digest: str


@dataclass(frozen=True, slots=True)
class ChainCommitted(Event):
    """A player gave the tip of a hash chain. It counts from the next `reveals_opened`."""

    seat: int
    tip: str


@dataclass(frozen=True, slots=True)
class RevealsOpened(Event):
    """The chains of a coming deal are fixed. Each seat with a tip owes the value behind it."""

    deal: int
    tips: tuple[str | None, ...]


@dataclass(frozen=True, slots=True)
class ValueRevealed(Event):
    """A chain's next value goes into this deal's shuffle, and becomes the chain's tip."""

    deal: int
    seat: int
    value: str


@dataclass(frozen=True, slots=True)
class RevealMissed(Event):
    """A value did not come in time. The deal goes on without it, and that chain ends."""

    deal: int
    seat: int


@dataclass(frozen=True, slots=True)
class ChainsEnded(Event):
    """The table came back from a backup, so every chain ends: its next values may be known."""


@dataclass(frozen=True, slots=True)
class PlayerSeated(Event):
    """A person took a seat."""

    seat: int
    player: str
    bot_fill: BotFill | None


@dataclass(frozen=True, slots=True)
class BotSeated(Event):
    """A bot took a seat."""

    seat: int
    level: str


@dataclass(frozen=True, slots=True)
class SeatVacated(Event):
    """Before play began, a person left or the host freed a seat."""

    seat: int


@dataclass(frozen=True, slots=True)
class TableStarted(Event):
    """The last seat filled."""


@dataclass(frozen=True, slots=True)
class DealerDrawn(Event):
    """The draw for first dealer, round by round."""

    dealer: int
    rounds: tuple[tuple[Played, ...], ...]


@dataclass(frozen=True, slots=True)
class DealStarted(Event):
    """A deal began, and its shuffle is fixed. `players` are the three who play, forehand first."""

    deal: int
    dealer: int
    players: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class PackCut(Event):
    """The seat to the dealer's right put the top `position` cards underneath."""

    seat: int
    position: int


@dataclass(frozen=True, slots=True)
class CardsDealt(Event):
    """The cards went out. Each player is shown their own `hand`, unless they lie face down."""

    sealed = ("hands", "talon")
    deal: int
    players: tuple[int, ...]
    face_down: bool
    hands: tuple[Hand, ...] = ()
    talon: Hand = ()


@dataclass(frozen=True, slots=True)
class PlayerLooked(Event):
    """A player picked up a face-down hand, and so gave up melnais. Only they are shown `hand`."""

    sealed = ("hand",)
    deal: int
    seat: int
    hand: Hand = ()


@dataclass(frozen=True, slots=True)
class HandShown(Event):
    """The bidding ended before this player looked. Only they are shown `hand`."""

    sealed = ("hand",)
    deal: int
    seat: int
    hand: Hand = ()


@dataclass(frozen=True, slots=True)
class BidMade(Event):
    """A player bid or passed."""

    seat: int
    contract: BidName


@dataclass(frozen=True, slots=True)
class ContractSet(Event):
    """The bidding ended, and this is what will be played."""

    contract: Contract
    declarer: int | None


@dataclass(frozen=True, slots=True)
class TalonTaken(Event):
    """The declarer of a lielais picked up the talon. Only they are shown `cards`."""

    sealed = ("cards",)
    deal: int
    seat: int
    cards: Hand = ()


@dataclass(frozen=True, slots=True)
class CardsBuried(Event):
    """The declarer of a lielais put two cards away. Only they are shown `cards`."""

    sealed = ("cards",)
    deal: int
    seat: int
    cards: Hand = ()


@dataclass(frozen=True, slots=True)
class CardPlayed(Event):
    """A card went onto the table. In galds and rondo the talon's cards have `seat` null."""

    seat: int | None
    card: Card


@dataclass(frozen=True, slots=True)
class TrickTaken(Event):
    """A trick ended. `winner` is null when the talon took it."""

    winner: int | None
    points: int


@dataclass(frozen=True, slots=True)
class DealConceded(Event):
    """The declarer gave the remaining tricks to the defenders."""

    seat: int


@dataclass(frozen=True, slots=True)
class DealFinished(Event):
    """A deal's result, with its cards face up.

    `points`, `tricks_won`, `payments` and the dealt `hands` go by seat. `payments` include pules,
    and `pules` are those open afterwards.
    """

    deal: int
    contract: Contract | None
    declarer: int | None
    outcome: Outcome
    grade: Grade | None
    points: tuple[int, ...]
    tricks_won: tuple[int, ...]
    payments: tuple[int, ...]
    pules: Pules
    hands: tuple[Hand | None, ...]
    talon: Hand
    buried: Hand | None


@dataclass(frozen=True, slots=True)
class DealVoided(Event):
    """The deal in hand was thrown in. Nothing is paid, and it does not count as played."""

    deal: int
    reason: VoidReason
    operator_reason: Reason | None


@dataclass(frozen=True, slots=True)
class TurnStarted(Event):
    """It is this seat's turn. `deadline` is null at an untimed table."""

    number: int
    seat: int
    deadline: Instant | None


@dataclass(frozen=True, slots=True)
class TurnTimedOut(Event):
    """The clock ran out. The move that the service made for the seat follows."""

    number: int
    seat: int


@dataclass(frozen=True, slots=True)
class TurnExtended(Event):
    """The service was down from `since` to `until`, and the turn got that time back."""

    number: int
    deadline: Instant
    since: Instant
    until: Instant


@dataclass(frozen=True, slots=True)
class SeatWentAway(Event):
    """The service moves for this seat until its player acts."""

    seat: int
    reason: AwayReason


@dataclass(frozen=True, slots=True)
class SeatReturned(Event):
    """An away seat's player is back."""

    seat: int


@dataclass(frozen=True, slots=True)
class PlayerLeft(Event):
    """A person left during play. The seat is away for good, and stays on their account."""

    seat: int


@dataclass(frozen=True, slots=True)
class TopUpRequested(Event):
    """This seat lacks `chips` to pay for the next deal. Its turn to top up follows."""

    seat: int
    chips: int


@dataclass(frozen=True, slots=True)
class SeatToppedUp(Event):
    """A player brought more chips to their seat."""

    seat: int
    chips: int


@dataclass(frozen=True, slots=True)
class TablePaused(Event):
    """An operator stopped play and the clock."""

    reason: Reason


@dataclass(frozen=True, slots=True)
class TableResumed(Event):
    """An operator let play go on. The turn keeps the time that it had, up to `deadline`."""

    reason: Reason
    deadline: Instant | None


@dataclass(frozen=True, slots=True)
class LastDealCalled(Event):
    """The round is over, and no deal follows this one. Even an untimed turn has a `deadline`."""

    deadline: Instant


@dataclass(frozen=True, slots=True)
class ClockShortened(Event):
    """Someone who has left waits for their chips, so turns are short. This one has `deadline`."""

    deadline: Instant


@dataclass(frozen=True, slots=True)
class CreditEnded(Event):
    """The credit that the table was played on has been withdrawn, so no deal follows this one."""


@dataclass(frozen=True, slots=True)
class PulesSettled(Event):
    """At the close, personal pules were paid and common ones lapsed. `payments` go by seat."""

    payments: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class TableClosed(Event):
    """Always last. `scores` are final, in points by seat."""

    reason: ClosedReason
    operator_reason: Reason | None
    scores: tuple[int, ...]
