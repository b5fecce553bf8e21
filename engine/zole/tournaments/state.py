"""A tournament at one moment: immutable values that `evolve` builds from events."""

from typing import NamedTuple

from zole.instants import Instant
from zole.shuffle import NO_ENTROPY, Seed, pool_of
from zole.terms import Actor
from zole.tournaments.events import PrizeAwarded, RulingMade, ScoresChanged, TableFinished
from zole.tournaments.terms import (
    EndReason,
    EntrantStatus,
    Regulations,
    RoundPhase,
    RulesVersion,
    Status,
)


class Entrant(NamedTuple):
    """A person or a bot in the field. A bot's `id` is `bot-1`, `bot-2` and so on."""

    id: str
    bot: str | None = None
    status: EntrantStatus = "active"
    paid: int = 0  # Their chips in the pool.
    payment: str | None = None  # What their wallet knows those chips by.
    number: int | None = None  # In a hall: from 1, in order of entry. It tells namesakes apart.
    tip: str | None = None  # Of their entropy chain, until a table takes it over.
    paid_at: Instant | None = None  # Kept only if the fees were guarded by then.


class LotReveals(NamedTuple):
    """The entropy chains that count for the lot."""

    deadline: Instant
    tips: dict[str, str | None]  # The whole field, when it was fixed.
    values: dict[str, str]
    owing: tuple[str, ...]
    missed: tuple[str, ...] = ()


class PendingEntry(NamedTuple):
    """A person who has been asked for the fee, and is not in the field yet."""

    player: str
    payment: str
    since: Instant


class Sheet(NamedTuple):
    """One version of a hall table's result."""

    points: tuple[int, ...]
    by: Actor
    at: Instant
    note: str | None


class Ruling(NamedTuple):
    made: RulingMade
    at: Instant
    revoked: bool = False


class Reopening(NamedTuple):
    at: Instant
    note: str


class Seat(NamedTuple):
    table: int  # From 1.
    seat: int  # From 0.


class RoundTable(NamedTuple):
    """What a tournament knows of one of its tables."""

    entrants: tuple[str, ...]  # By seat.
    so_far: ScoresChanged | None = None  # Until it has a result.
    result: TableFinished | None = None
    noted_seq: int = 0  # The table's event of the last intervention that has been recorded.
    sheets: tuple[Sheet, ...] = ()  # In a hall: every version of the result, oldest first.


class Round(NamedTuple):
    number: int
    tables: tuple[RoundTable, ...]
    ends_at: Instant | None = None  # When the last deal is called.
    stops_at: Instant | None = None  # When the tables that are still open are closed.
    stopped_at: Instant | None = None
    finished_at: Instant | None = None
    phase: RoundPhase = "seating"
    seated_at: Instant | None = None  # Kept only if the fees were guarded by then.

    @property
    def unfinished(self) -> list[int]:
        """The numbers of the tables whose results are still to come."""
        return [n for n, table in enumerate(self.tables, start=1) if table.result is None]

    @property
    def seats(self) -> dict[str, Seat]:
        """Where each entrant sits."""
        return {
            entrant: Seat(number, seat)
            for number, table in enumerate(self.tables, start=1)
            for seat, entrant in enumerate(table.entrants)
        }


class Tournament(NamedTuple):
    """Everything that is known of a tournament. `lot_seed` is secret until it starts."""

    regulations: Regulations
    organiser: Actor
    created_at: Instant
    status: Status = "open"
    lot_seed: Seed = Seed("", "")
    entropy: str = NO_ENTROPY
    # In order of entry until the lot is drawn. Then in its order, with latecomers after.
    entrants: tuple[Entrant, ...] = ()
    paying: tuple[PendingEntry, ...] = ()
    barred: tuple[str, ...] = ()  # Those who were removed.
    bots_added: int = 0
    rounds: tuple[Round, ...] = ()
    paused: bool = False
    prizes: tuple[PrizeAwarded, ...] = ()
    ended_at: Instant | None = None
    end_reason: EndReason | None = None
    rules_version: RulesVersion = 1
    upgraded_at: Instant | None = None
    needs_operator_to_resume: bool = False
    last_entrant_number: int = 0
    assistants: tuple[str, ...] = ()
    rulings: tuple[Ruling, ...] = ()
    reopenings: tuple[Reopening, ...] = ()
    # When it started, if its fees are guarded and that time had not been announced.
    unannounced_start: Instant | None = None
    reveals: LotReveals | None = None
    # The first round whose tables hand their chains on to the next. None if nobody gave a chain.
    chains_from_round: int | None = None

    @property
    def awaits_reveals(self) -> bool:
        return self.status == "open" and self.reveals is not None and bool(self.reveals.owing)

    @property
    def lot_pool(self) -> str:
        """What the lot takes from the entrants. Chains shut out loose entropy."""
        if self.reveals is None:
            return self.entropy
        return pool_of(value for _, value in sorted(self.reveals.values.items()))

    @property
    def is_hall(self) -> bool:
        return self.regulations.venue == "hall"

    @property
    def rounds_to_come(self) -> int:
        """How many have not been seated."""
        return self.regulations.rounds - len(self.rounds)

    @property
    def rulings_in_force(self) -> list[RulingMade]:
        return [ruling.made for ruling in self.rulings if not ruling.revoked]

    @property
    def sheets(self) -> list[Sheet]:
        """Every version of every table's result in a hall."""
        return [sheet for round in self.rounds for table in round.tables for sheet in table.sheets]

    def disqualified_in(self, round: int) -> set[str]:
        """Those who get no match points for this round: out of it, or of the whole tournament."""
        return {
            ruling.entrant
            for ruling in self.rulings_in_force
            if ruling.kind == "disqualification"
            or (ruling.kind == "round_disqualification" and ruling.round == round)
        }

    def may_organise(self, actor: Actor) -> bool:
        return actor.kind == "operator" or actor == self.organiser

    def is_assistant(self, actor: Actor) -> bool:
        return actor.kind == "player" and actor.id in self.assistants

    @property
    def guards_fees(self) -> bool:
        """Whether only an operator may interfere once it has started, and every wait has an end."""
        return self.rules_version > 1 and self.regulations.entry_fee > 0

    def admits(self, actor: Actor) -> bool:
        """Whether this is its organiser, an assistant, or an entrant who has not been removed."""
        entrant = self.entrant(actor.id) if actor.kind == "player" else None
        is_entrant = entrant is not None and entrant.status != "removed"
        return is_entrant or actor == self.organiser or self.is_assistant(actor)

    def entrant(self, entrant_id: str | None) -> Entrant | None:
        return next((entrant for entrant in self.entrants if entrant.id == entrant_id), None)

    def pending_entry(self, player: str) -> PendingEntry | None:
        return next((entry for entry in self.paying if entry.player == player), None)

    @property
    def active(self) -> list[Entrant]:
        """Those who will be seated in the next round."""
        return [entrant for entrant in self.entrants if entrant.status == "active"]

    @property
    def pool(self) -> int:
        """The entry fees that have been paid and not refunded."""
        return sum(entrant.paid for entrant in self.entrants)

    @property
    def running_round(self) -> Round | None:
        """The round whose results are awaited, if there is one."""
        if self.status == "playing" and self.rounds and self.rounds[-1].phase != "finished":
            return self.rounds[-1]
        return None
