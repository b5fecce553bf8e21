"""The events of one tournament command while they are being decided."""

from zole.errors import IllegalError
from zole.tournaments.commands import Command
from zole.tournaments.events import Event
from zole.tournaments.evolution import evolve
from zole.tournaments.state import Tournament
from zole.tournaments.terms import Status


class Draft:
    """A list of events, each applied as it is added, so that the next rule sees its effect."""

    def __init__(self, tournament: Tournament, command: Command) -> None:
        self.tournament = tournament
        self.command = command
        self.events: list[Event] = []

    def add(self, event: Event) -> None:
        self.tournament = evolve(self.tournament, event, self.command.at)
        self.events.append(event)

    def require_status(self, *allowed: Status) -> None:
        if (status := self.tournament.status) not in allowed:
            raise IllegalError(f"tournament_{status}", _REFUSALS[status])


_REFUSALS = {
    "open": "This tournament has not started.",
    "playing": "This tournament has started already.",
    "finished": "This tournament has finished.",
    "cancelled": "This tournament was cancelled.",
}
