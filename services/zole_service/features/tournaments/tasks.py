"""What falls due in a tournament: its start, a break's end, a time limit, an unpaid entry."""

from zole.tournaments import Command
from zole.tournaments.commands import AbandonEntry, Advance, UpgradeRules
from zole.tournaments.timing import entry_lapses, next_due, upgrade_due
from zole_service.eventstore.schedule import ScheduledTask
from zole_service.features.tournaments.repository import SERVICE, LoadedTournament, Tournaments
from zole_service.jobs.tasks import task


@task("results", "tournament")
def advance_tournament(tournaments: Tournaments, scheduled: ScheduledTask) -> None:
    tournaments.change(scheduled.id, _advance)


@task("results", "tournament")
def abandon_entry(tournaments: Tournaments, scheduled: ScheduledTask) -> None:
    tournaments.change(scheduled.id, _abandon)


@task("results", "tournament")
def upgrade_tournament(tournaments: Tournaments, scheduled: ScheduledTask) -> None:
    tournaments.change(scheduled.id, _upgrade)


def _upgrade(loaded: LoadedTournament) -> Command | None:
    due = upgrade_due(loaded.state)
    return Command(UpgradeRules(), SERVICE) if due is not None and due <= loaded.now else None


def _abandon(loaded: LoadedTournament) -> Command | None:
    due = entry_lapses(loaded.state)
    if due is None or loaded.now < due:
        return None
    return Command(AbandonEntry(loaded.state.paying[0].payment), SERVICE)


def _advance(loaded: LoadedTournament) -> Command | None:
    due = next_due(loaded.state)
    return Command(Advance(), SERVICE) if due is not None and due <= loaded.now else None
