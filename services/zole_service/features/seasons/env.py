"""The parts that this feature needs."""

from dataclasses import dataclass

from zole_service.features.operators.house import House
from zole_service.features.players.records import Players
from zole_service.features.seasons.repository import Seasons
from zole_service.features.tournaments.names import EntrantNames, Titles
from zole_service.features.tournaments.repository import Tournaments
from zole_service.features.tournaments.views import TournamentViews


@dataclass(frozen=True)
class SeasonsEnv:
    seasons: Seasons
    tournaments: Tournaments
    house: House
    players: Players
    titles: Titles
    entrant_names: EntrantNames
    views: TournamentViews
