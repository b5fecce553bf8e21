"""A tournament at one moment: immutable values that `evolve` builds from events."""

from typing import NamedTuple

from zole.instants import Instant
from zole.shuffle import NO_ENTROPY, Seed
from zole.terms import Actor
from zole.tournaments.events import PrizeAwarded, ScoresChanged, TableFinished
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


class PendingEntry(NamedTuple):
    """A person who has been asked for the fee, and is not in the field yet."""

    player: str
    payment: str
    since: Instant


class RoundTable(NamedTuple):
    """What a tournament knows of one of its tables."""

    entrants: tuple[str, ...]  # By seat.
    so_far: ScoresChanged | None = None  # Until it has a result.
    result: TableFinished | None = None
    noted_seq: int = 0  # The table's event of the last intervention that has been recorded.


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

    @property
    def guards_fees(self) -> bool:
        """Whether only an operator may interfere once it has started, and every wait has an end."""
        return self.rules_version > 1 and self.regulations.entry_fee > 0

    def admits(self, actor: Actor) -> bool:
        """Whether this is its organiser, or an entrant who has not been removed."""
        entrant = self.entrant(actor.id) if actor.kind == "player" else None
        return actor == self.organiser or (entrant is not None and entrant.status != "removed")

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
