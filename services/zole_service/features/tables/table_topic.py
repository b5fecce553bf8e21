"""A table's events as a topic, and what each caller is shown of them."""

from dataclasses import dataclass

from zole_service.features.tables.ids import TableId
from zole_service.features.tables.repository import Loaded, Tables
from zole_service.features.tables.view_types import EventView, TableView
from zole_service.features.tables.views import Views, depends_on_seat, present_event
from zole_service.http.callers import NOBODY, Caller
from zole_service.live.subscription import Live
from zole_service.live.tickets import Tickets
from zole_service.live.topics import HistoryTopic, Update


@dataclass(frozen=True)
class WatchingEnv:
    live: Live
    tickets: Tickets
    tables: Tables
    views: Views


class TableTopic(HistoryTopic[Loaded]):
    __slots__ = ("_tables", "_views")

    def __init__(self, env: WatchingEnv, table_id: TableId) -> None:
        super().__init__(env.tables, table_id)
        self._tables, self._views = env.tables, env.views

    def viewer(self, latest: Loaded, caller: Caller) -> Caller:
        table = self._tables.require_watchable(latest, caller).table
        is_spectator = not table.created.private and table.seat_of(caller.player) is None
        return NOBODY if is_spectator else caller

    def present(
        self, update: Update[Loaded], viewer: Caller, with_view: bool
    ) -> tuple[list[EventView], TableView | None]:
        # Seats are fixed before any card is dealt, so the seat now is the seat at every event.
        seat = update.latest.table.seat_of(viewer.player)
        events = [present_event(record, seat) for record in update.records]
        if with_view and update.is_latest:
            return events, self._views.view(update.latest, viewer, stale_names=True)
        return events, None

    def is_alike_for_all(self, update: Update[Loaded]) -> bool:
        if "alike" not in update.made:
            update.made["alike"] = not any(map(depends_on_seat, update.records))
        return bool(update.made["alike"])

    def is_over(self, latest: Loaded) -> bool:
        return latest.table.status == "closed"

    def goes_first(self, latest: Loaded, player: str | None) -> bool:
        return latest.table.seat_of(player) is not None
