"""What falls due in a tournament: its start, a break's end, or a time limit."""

from zole.terms import SERVICE
from zole.tournaments import Command
from zole.tournaments.commands import Advance, UpgradeRules
from zole.tournaments.timing import next_due, upgrade_due
from zole_service.eventstore.schedule import ScheduledTask
from zole_service.features.tournaments.repository import LoadedTournament, Tournaments
from zole_service.jobs.tasks import task


@task("results", "tournament")
def advance_tournament(tournaments: Tournaments, scheduled: ScheduledTask) -> None:
    tournaments.change(scheduled.id, _advance)


@task("results", "tournament")
def upgrade_tournament(tournaments: Tournaments, scheduled: ScheduledTask) -> None:
    tournaments.change(scheduled.id, _upgrade)


def _upgrade(loaded: LoadedTournament) -> Command | None:
    due = upgrade_due(loaded.state)
    return Command(UpgradeRules(), SERVICE) if due is not None and due <= loaded.now else None


def _advance(loaded: LoadedTournament) -> Command | None:
    due = next_due(loaded.state)
    return Command(Advance(), SERVICE) if due is not None and due <= loaded.now else None
