"""The parts that this feature needs."""

from dataclasses import dataclass

from zole_service.features.operators.house import House
from zole_service.features.operators.log import OperatorLog
from zole_service.features.players.records import Players
from zole_service.features.tournaments.director import Director
from zole_service.features.tournaments.names import EntrantNames, Notes, Titles
from zole_service.features.tournaments.repository import Tournaments
from zole_service.features.tournaments.settings import TournamentSettings
from zole_service.features.tournaments.treasury import Treasury
from zole_service.features.tournaments.views import TournamentViews
from zole_service.hooks import Hooks


@dataclass(frozen=True)
class TournamentsEnv:
    settings: TournamentSettings
    tournaments: Tournaments
    players: Players
    titles: Titles
    entrant_names: EntrantNames
    notes: Notes
    hooks: Hooks
    views: TournamentViews
    director: Director
    treasury: Treasury
    house: House
    log: OperatorLog
