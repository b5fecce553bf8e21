"""One caller watching one table, and what they are shown of each update."""

from flask import current_app, request

from zole.codec import Json
from zole_service.features.tables.views import present_event, present_view, require_visible
from zole_service.http.authentication import NOBODY, Authenticator, Caller
from zole_service.http.callers import invalid_token
from zole_service.http.routing import Call
from zole_service.live.hub import Hub
from zole_service.live.places import Place
from zole_service.live.updates import Cursor, Update
from zole_service.problems import ProblemError


class Onlooker:
    """Made during a request, of which it keeps nothing but the caller and their token."""

    __slots__ = (
        "_authenticator", "_authorization", "_caller", "_hub", "_wants_view", "cursor", "place",
        "table",
    )  # fmt: skip

    def __init__(self, call: Call, table: str, cursor: Cursor) -> None:
        self._hub: Hub = current_app.extensions["zole.hub"]
        self._authenticator: Authenticator = current_app.extensions["zole.authenticator"]
        self._authorization = request.headers.get("Authorization")
        self._caller = call.caller
        self._wants_view: bool = call.query["view"]
        self.table = table
        self.cursor = cursor
        self.place: Place | None = None

    @property
    def player(self) -> str | None:
        return self._caller.player

    def check_token(self) -> None:
        if self._authorization is None:
            return
        if self._authenticator.recognise(self._authorization).id != self._caller.id:
            raise invalid_token("This token now stands for another player. Ask again.")

    def _take_place(self) -> None:
        settings = self._hub.service.settings
        if not settings.rate_limits or self._caller.role == "operator":
            return
        if self.player is not None:
            holder, most = self.player, settings.streams_per_player
        else:
            holder = current_app.extensions["zole.rate_limits"].address_of(request)
            most = settings.streams_per_address
        self._hub.free_places()
        self.place = self._hub.places.take(holder, most)
        if self.place is None:
            detail = f"You have {most} streams and long polls open, which is the limit. Close one."
            raise ProblemError(429, "too_many_streams", detail, headers={"Retry-After": "5"})

    def _seen_as(self, update: Update) -> Caller:
        """Who to present the update to. All spectators are one, and share the work."""
        table = require_visible(update.loaded, self._caller).table
        if not table.created.private and table.seat_of(self.player) is None:
            return NOBODY
        return self._caller

    def _shown(self, update: Update, caller: Caller) -> tuple[list[Json], Json | None]:
        """The events, and the view after them if it is wanted and they are the latest."""
        # Seats are fixed before any card is dealt, so the seat now is the seat at every event.
        seat = update.loaded.table.seat_of(caller.player)
        events = [present_event(record, seat) for record in update.records]
        if self._wants_view and update.is_latest:
            return events, present_view(self._hub.service, update.loaded, caller, hurried=True)
        return events, None
