"""What falls due in a tournament: its start, the end of a break, and a round's time limit."""

from zole.tournaments import Command
from zole.tournaments.commands import Advance
from zole.tournaments.timing import next_due
from zole_service.eventstore.schedule import ScheduledTask
from zole_service.features.tournaments.repository import SERVICE, LoadedTournament, Tournaments
from zole_service.jobs.tasks import task


@task("results", "tournament")
def advance_tournament(tournaments: Tournaments, scheduled: ScheduledTask) -> None:
    tournaments.change(scheduled.id, _command)


def _command(loaded: LoadedTournament) -> Command | None:
    due = next_due(loaded.state)
    return Command(Advance(), SERVICE) if due is not None and due <= loaded.now else None
