"""A tournament's events as a topic for streams and long polls."""

from zole.codec import Json
from zole_service.features.tournaments.env import TournamentsEnv
from zole_service.features.tournaments.ids import TournamentId
from zole_service.features.tournaments.repository import LoadedTournament
from zole_service.features.tournaments.views import present_event
from zole_service.http.callers import NOBODY, Caller
from zole_service.live.topics import HistoryTopic, Update


class TournamentTopic(HistoryTopic[LoadedTournament]):
    """Everyone is sent the same view, with no `you`, so that a large field costs one."""

    __slots__ = ("_views",)

    def __init__(self, env: TournamentsEnv, tournament_id: TournamentId) -> None:
        super().__init__(env.tournaments, tournament_id)
        self._views = env.views

    def viewer(self, latest: LoadedTournament, caller: Caller) -> Caller:
        return caller if latest.require_visible(caller).state.regulations.private else NOBODY

    def present(
        self, update: Update[LoadedTournament], viewer: Caller, with_view: bool
    ) -> tuple[list[Json], Json | None]:
        events = [present_event(update.latest, record) for record in update.records]
        if not (with_view and update.is_latest):
            return events, None
        if "view" not in update.made:
            update.made["view"] = self._views.view(update.latest, NOBODY)
        return events, update.made["view"]

    def is_over(self, latest: LoadedTournament) -> bool:
        return latest.state.ended_at is not None
