"""Loading and changing tournaments."""

from typing import NewType, Self

from prometheus_client import Counter

from zole.terms import SERVICE
from zole.tournaments import Command, Tournament
from zole.tournaments import commands as c
from zole_service.eventstore.repository import Current, Repository
from zole_service.features.tournaments.aggregate import TOURNAMENTS
from zole_service.features.tournaments.listings import stages_of
from zole_service.http.callers import Caller, PlayerId
from zole_service.metrics import REGISTRY
from zole_service.problems import not_found

TournamentId = NewType("TournamentId", str)
ROUNDS = Counter("zole_tournament_rounds", "Tournament rounds started.", registry=REGISTRY)
WRITTEN_OFF = Counter(
    "zole_tournament_tables_written_off",
    "Tournament tables that could not be read, and so scored nothing.",
    registry=REGISTRY,
)


class LoadedTournament(Current[Tournament]):
    """A tournament as it stood at `now`."""

    __slots__ = ()

    @property
    def people(self) -> list[PlayerId]:
        return [PlayerId(entrant.id) for entrant in self.state.entrants if entrant.bot is None]

    @property
    def roster(self) -> str:
        """The id under which its people's names are kept, which a season's stages share."""
        return self.state.regulations.season or self.id

    def is_visible(self, caller: Caller) -> bool:
        """A private tournament exists only for operators, its organiser and present entrants."""
        is_insider = caller.role == "operator" or self.state.admits(caller.actor)
        return is_insider or not self.state.regulations.private

    def require_visible(self, caller: Caller) -> Self:
        if not self.is_visible(caller):
            raise not_found("tournament")
        return self


class Tournaments(Repository[Command, LoadedTournament]):
    aggregate = TOURNAMENTS
    loaded_type = LoadedTournament

    def load_visible(self, tournament_id: str, caller: Caller) -> LoadedTournament:
        return self.load(tournament_id).require_visible(caller)

    def stages(self, season: str) -> list[LoadedTournament]:
        """A season's tournaments, oldest first."""
        found = self.load_readable(id for _, id in self.index.walk(stages_of(season)))
        return [stage for stage in found if stage.state.regulations.season == season]

    def tell(
        self,
        tournament_id: str,
        action: c.Report | c.StartRound | c.AbandonEntry | c.RecallFee | c.RenewSecrets,
    ) -> LoadedTournament:
        """Send one of the service's own commands, all of which are safe to repeat."""
        return self.change(tournament_id, lambda _: Command(action, SERVICE))

    def on_stored(self, command: Command) -> None:
        if isinstance(command.action, c.StartRound):
            ROUNDS.inc()
        elif isinstance(command.action, c.WriteOffTable):
            WRITTEN_OFF.inc()
