"""The parts that this feature needs."""

from dataclasses import dataclass

from zole_service.features.operators.house import House
from zole_service.features.players.records import Players
from zole_service.features.seasons.repository import Seasons
from zole_service.features.tournaments.names import EntrantNames, Notes, TournamentNames
from zole_service.features.tournaments.repository import Tournaments
from zole_service.features.tournaments.views import TournamentViews


@dataclass(frozen=True)
class SeasonsEnv:
    seasons: Seasons
    tournaments: Tournaments
    house: House
    players: Players
    names: TournamentNames  # A season's name is kept as a tournament's is.
    entrant_names: EntrantNames
    notes: Notes
    views: TournamentViews
