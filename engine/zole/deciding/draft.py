"""The events of one command while they are being decided."""

from zole.commands import Command
from zole.errors import IllegalError, NotAllowedError
from zole.events import EntropyAdded, Event, SeatReturned, SeedCommitted, TurnStarted
from zole.evolution import evolve
from zole.state import Table
from zole.timing import deadline_for


class Draft:
    """Each event is applied as it is added, so that the next rule sees its effect."""

    __slots__ = ("_seeds", "command", "events", "table")

    def __init__(self, table: Table, command: Command) -> None:
        self.table = table
        self.command = command
        self.events: list[Event] = []
        self._seeds = command.seeds

    def add(self, event: Event) -> None:
        self.table = evolve(self.table, event, self.command.at)
        self.events.append(event)

    def add_entropy(self) -> None:
        if self.command.entropy is not None:
            self.add(EntropyAdded(self.command.entropy))

    def commit_next_seed(self) -> None:
        if not self._seeds:
            raise ValueError("the command must bring a fresh seed for the next deal")
        seed, self._seeds = self._seeds[0], self._seeds[1:]
        self.add(SeedCommitted(self.table.deals_started + 1, seed.commitment, seed.secret))

    def start_turn(self, seat: int) -> None:
        deadline = deadline_for(self.table, seat, self.command.at)
        self.add(TurnStarted(self.table.turns_started + 1, seat, deadline))

    def senders_seat(self) -> int:
        by = self.command.by
        seat = self.table.seat_of(by.id) if by.kind == "player" else None
        if seat is None:
            raise NotAllowedError("not_seated", "You have no seat at this table.")
        return seat

    def return_to(self, seat: int) -> None:
        """A player who acts is no longer away, unless they have left for good."""
        self.require_not_left(seat)
        if self.table.seats[seat].away:
            self.add(SeatReturned(seat))

    def require_not_left(self, seat: int) -> None:
        if self.table.seats[seat].left:
            raise IllegalError("seat_left", "You have left this table, and cannot come back to it.")

    def require_deal(self) -> None:
        if self.table.deal is None:
            seat = self.table.current_turn.seat
            if self.table.awaits_reveals:
                detail = f"No deal is in hand until seat {seat} reveals, or its time runs out."
                raise IllegalError("awaiting_reveals", detail)
            raise IllegalError("awaiting_top_up", f"No deal is in hand until seat {seat} tops up.")

    def require_status(self, *allowed: str) -> None:
        if self.table.status not in allowed:
            raise IllegalError(*_REFUSALS[self.table.status])


_REFUSALS = {
    "waiting": ("table_waiting", "Play has not begun. It starts when the last seat fills."),
    "playing": ("table_playing", "This table is in play."),
    "paused": ("table_paused", "An operator has paused this table. Wait until it resumes."),
    "closed": ("table_closed", "This table is closed."),
}
