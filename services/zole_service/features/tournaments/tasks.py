"""What falls due in a tournament: its start, a break's end, a time limit or an upgrade of rules."""

from zole.terms import SERVICE
from zole.tournaments import Command
from zole.tournaments.commands import Advance, UpgradeRules
from zole.tournaments.timing import next_due, upgrade_due
from zole_service.eventstore.schedule import ScheduledTask
from zole_service.features.tournaments.repository import LoadedTournament, Tournaments
from zole_service.jobs.tasks import task


@task("results", "tournament")
def advance_tournament(tournaments: Tournaments, scheduled: ScheduledTask) -> None:
    tournaments.change(scheduled.id, _what_is_due)


def _what_is_due(loaded: LoadedTournament) -> Command | None:
    for due, action in ((upgrade_due, UpgradeRules()), (next_due, Advance())):
        if (at := due(loaded.state)) is not None and at <= loaded.now:
            return Command(action, SERVICE)
    return None
