"""A table at one moment: immutable values that `evolve` builds from events.

They hold every hidden card. Only `zole.sight` decides what of them a caller is shown.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from zole.cards import Hand
from zole.events import DealFinished, TableCreated
from zole.instants import Instant
from zole.rake import Rake
from zole.rulebook import RULEBOOKS, Rulebook
from zole.rules import Rules
from zole.shuffle import NO_ENTROPY, Layout, Seed, pool_of
from zole.terms import BidName, BotFill, ClosedReason, Contract, Fixture, Phase, Pules, Status
from zole.tricks import Played, Trick


class Seat(NamedTuple):
    player: str | None = None
    bot: str | None = None
    score: int = 0
    timeouts: int = 0  # In a row.
    away: bool = False
    deals_away: int = 0
    left: bool = False
    bot_fill: BotFill | None = None
    topped_up: int = 0  # Chips, beyond the buy-in.
    has_moved: bool = False  # Whether it has made a move of its own. Kept only in tournaments.
    tip: str | None = None  # Of its entropy chain, for the next deal whose chains are not fixed.

    @property
    def is_empty(self) -> bool:
        return self.player is None and self.bot is None

    @property
    def is_automatic(self) -> bool:
        """Whether the service makes this seat's moves."""
        return self.away or self.bot is not None


class Turn(NamedTuple):
    number: int
    seat: int
    running_since: Instant  # Its start, or the end of the last stop that was made up for.
    ready: Instant  # No bot or away move comes earlier.
    deadline: Instant | None
    timed_out: bool = False


class Reveals(NamedTuple):
    """The entropy chains that count for the next deal. `tips` and `values` go by seat."""

    deal: int
    tips: tuple[str | None, ...]
    values: tuple[str | None, ...]
    owing: tuple[int, ...]  # The seats that have neither revealed nor missed.


class Call(NamedTuple):
    """One seat's word in the bidding."""

    seat: int
    contract: BidName


class Deal(NamedTuple):
    number: int
    dealer: int
    players: tuple[int, ...]
    seed: Seed
    entropy: str
    phase: Phase = "cutting"
    dealt: Layout = Layout((), ())
    hands: tuple[Hand, ...] = ()  # In the order of `players`.
    face_down: tuple[int, ...] = ()  # The seats that have not seen their cards.
    looked: tuple[int, ...] = ()
    bids: tuple[Call, ...] = ()
    contract: Contract | None = None
    declarer: int | None = None
    buried: Hand | None = None
    tricks: tuple[Trick, ...] = ()
    trick: tuple[Played, ...] = ()
    conceded: bool = False

    def hand_of(self, seat: int) -> Hand:
        return self.hands[self.players.index(seat)]

    def player_after(self, seat: int) -> int:
        return self.players[(self.players.index(seat) + 1) % 3]


@dataclass(frozen=True, slots=True)
class Result:
    """A finished deal.

    `pules_before` only serves to explain its payments. The first release's snapshots lack it, and
    must still equal the state that their events give, so it is left out of comparisons.
    """

    deal: Deal
    finished: DealFinished
    pules_before: Pules | None = field(default=None, compare=False)
    mazais_loss: int = 7  # So that a review needs nothing but the result.


class Table(NamedTuple):
    """Everything that is known of a table. `deal` and `turn` are None unless it is in play.

    While it waits for a seat to reveal or top up, that seat has the `turn`, with no `deal`.
    """

    created: TableCreated
    created_at: Instant
    touched_at: Instant
    rules: Rules
    seats: tuple[Seat, ...]
    pules: Pules
    next_dealer: int | None
    status: Status = "waiting"
    presets: tuple[Layout, ...] = ()  # Those not dealt yet.
    next_seed: Seed = Seed("", "")
    next_entropy: str = NO_ENTROPY
    deals_started: int = 0
    deals_played: int = 0
    turns_started: int = 0
    deal: Deal | None = None
    turn: Turn | None = None
    last_result: Result | None = None
    showing_result: bool = False  # The next turn gets `deal_pause_ms` more.
    paused_at: Instant | None = None
    closed_reason: ClosedReason | None = None
    fixture: Fixture | None = None
    rake: Rake | None = None
    last_deal: bool = False  # Its round or its credit is over: it closes after the deal in hand.
    short_clock: bool = False  # Someone who has left waits for their chips.
    reveals: Reveals | None = None

    def seat_of(self, player: str | None) -> int | None:
        if player is not None:
            for number, seat in enumerate(self.seats):
                if seat.player == player:
                    return number
        return None

    @property
    def rulebook(self) -> Rulebook:
        """The version of the rules that the table was created under, and keeps for ever."""
        return RULEBOOKS[self.created.rules_version]

    @property
    def scores(self) -> tuple[int, ...]:
        return tuple(seat.score for seat in self.seats)

    @property
    def empty_seats(self) -> list[int]:
        return [number for number, seat in enumerate(self.seats) if seat.is_empty]

    @property
    def counts(self) -> bool:
        """Whether its results go toward balances: people alone, with shuffled cards.

        A tournament's table counts only if the tournament is rated.
        """
        return not (
            self.created.preset_deals
            or self.created.origin == "sample"
            or (self.fixture is not None and not self.fixture.rated)
            or any(seat.bot for seat in self.seats)
        )

    @property
    def is_for_chips(self) -> bool:
        return bool(self.rules.stake and self.counts)

    @property
    def takes_chains(self) -> bool:
        return self.rulebook.entropy_chains and not self.created.preset_deals

    @property
    def owing(self) -> tuple[int, ...]:
        """The seats that still owe a value for the next deal."""
        return self.reveals.owing if self.reveals else ()

    @property
    def next_pool(self) -> str:
        """What the next shuffle takes from the players. Chains shut out loose entropy."""
        return pool_of(self.reveals.values) if self.reveals else self.next_entropy

    @property
    def awaits_reveals(self) -> bool:
        return self.deal is None and self.turn is not None and bool(self.owing)

    def rake_chips(self, scores: Iterable[int]) -> list[int]:
        """What the house takes from seats with these scores. It is nothing until the close."""
        stake = self.rules.stake if self.counts and self.status == "closed" else 0
        return [self.rake.of(score * stake) if self.rake else 0 for score in scores]

    @property
    def awaits_top_up(self) -> bool:
        return self.deal is None and self.turn is not None and not self.owing

    @property
    def current_deal(self) -> Deal:
        if self.deal is None:
            raise LookupError("no deal is in hand")
        return self.deal

    @property
    def current_turn(self) -> Turn:
        if self.turn is None:
            raise LookupError("it is nobody's turn")
        return self.turn
