"""Giving an earlier release's tournaments the due times that keep fees from waiting for ever."""

from zole.tournaments.timing import upgrade_due
from zole_service.eventstore.derived import rederive
from zole_service.features.tournaments.repository import Tournaments
from zole_service.store_format import MIGRATION


@MIGRATION
def schedule_tournament_upgrades(tournaments: Tournaments) -> None:
    for loaded in tournaments.load_readable(tournaments.streams.ids()):
        if upgrade_due(loaded.state) is not None:
            rederive(tournaments, loaded.id, ())
