"""Tables as they appear in a list: what a spectator sees of them, less the deal."""

from zole import sight
from zole.codec import Json
from zole.instants import format_instant
from zole.timing import wait_ends
from zole_service.app import Service
from zole_service.eventstore.repository import Loaded
from zole_service.features.tables.browsing import Page
from zole_service.http.authentication import Caller
from zole_service.http.paging import cursor_text
from zole_service.http.routing import Call

_FROM_THE_VIEW = (
    "status", "closed_reason", "origin", "private", "preset", "rematch_of", "created_at", "rules",
    "seats", "deals_played", "turn",
)  # fmt: skip


def present_page(call: Call, page: Page) -> Json:
    tables = present_listed(call.service, page.tables, call.caller)
    return {"tables": tables, "next": cursor_text(page.next)}


def present_listed(service: Service, tables: list[Loaded], caller: Caller) -> list[Json]:
    listed = [_listed(loaded, caller) for loaded in tables]
    seats = [seat for table in listed for seat in table["seats"]]
    names = service.players.names(seat["player"] for seat in seats if seat["player"])
    for seat in seats:
        seat["name"] = names.get(seat["player"])
    return listed


def _listed(loaded: Loaded, caller: Caller) -> Json:
    table, view = loaded.table, sight.view(loaded.table)
    you = table.seat_of(caller.player)
    on_turn = table.status == "playing" and table.current_turn.seat == you
    waits_until = wait_ends(table) if table.status == "waiting" else None
    return {
        "id": loaded.id,
        "version": loaded.head.seq,
        **{name: view[name] for name in _FROM_THE_VIEW},
        "waits_until": None if waits_until is None else format_instant(waits_until),
        "closed_at": format_instant(table.touched_at) if table.status == "closed" else None,
        "you": you,
        "your_turn": on_turn and not table.seats[table.current_turn.seat].left,
    }
