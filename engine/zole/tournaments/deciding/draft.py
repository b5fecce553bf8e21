"""The events of one tournament command while they are being decided."""

from zole.errors import IllegalError
from zole.tournaments.commands import Command
from zole.tournaments.events import Event
from zole.tournaments.evolution import evolve
from zole.tournaments.state import Entrant, Round, Tournament
from zole.tournaments.terms import Status, Venue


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

    def require_venue(self, venue: Venue) -> None:
        if self.tournament.regulations.venue == venue:
            return
        if venue == "hall":
            raise IllegalError("hall_only", "This tournament is online, and the service runs it.")
        raise IllegalError(
            "online_only", "This tournament is in a hall, and its secretary runs it."
        )

    def require_entrant(self, entrant_id: str) -> Entrant:
        if (entrant := self.tournament.entrant(entrant_id)) is None:
            raise IllegalError("not_entered", "Nobody with that id has entered this tournament.")
        return entrant

    def require_round(self, number: int) -> Round:
        if not 1 <= number <= len(self.tournament.rounds):
            raise IllegalError("no_such_round", f"Round {number} has not been seated.")
        return self.tournament.rounds[number - 1]


_REFUSALS = {
    "open": "This tournament has not started.",
    "playing": "This tournament has started already.",
    "finished": "This tournament has finished.",
    "cancelled": "This tournament was cancelled.",
}
