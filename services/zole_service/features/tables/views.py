"""A table and its events as one caller gets them. `zole.sight` decides which cards they see."""

import hmac
from typing import cast

import orjson

from zole import sight
from zole.codec import EVENT_TYPES, Json
from zole.instants import format_instant
from zole.payments import Part, closing_parts, deal_parts
from zole.state import Result, Table
from zole_service.eventstore.envelope import Record
from zole_service.eventstore.keyring import Keyring
from zole_service.eventstore.receipts import issue_receipt
from zole_service.eventstore.repository import CACHE_SIZE
from zole_service.features.players.records import Players
from zole_service.features.tables.browsing import TablePage
from zole_service.features.tables.chat_modes import ChatModes
from zole_service.features.tables.ids import TableId
from zole_service.features.tables.listings import has_assigned_seats
from zole_service.features.tables.repository import Loaded, Tables
from zole_service.features.tables.rows import TableRow, present_row
from zole_service.features.tables.view_types import EventView, TableView
from zole_service.http.callers import Caller
from zole_service.http.paging import cursor_text
from zole_service.problems import not_found
from zole_service.recent import Recent

_SHOWN_TO_OWNER = {name for name, kind in EVENT_TYPES.items() if kind in sight.SHOWN_TO_OWNER}
# Stored data has no sealed field, so most events are shown as they are, without decoding.
_SHOWN_AS_STORED = {
    (name, getattr(kind, "version", 1))
    for name, kind in EVENT_TYPES.items()
    if name not in _SHOWN_TO_OWNER
}


class Views:
    """Builds views of tables: the engine's, with ids, names, invitations and receipts added."""

    def __init__(
        self, tables: Tables, players: Players, keyring: Keyring, chat_modes: ChatModes
    ) -> None:
        self._chat_modes = chat_modes
        self._tables, self._players, self._keyring = tables, players, keyring
        self._last_results: Recent[TableId, tuple[Result, orjson.Fragment]] = Recent(CACHE_SIZE)

    def invite_code(self, table_id: TableId) -> str:
        """Derived from the secret, so that no event and no key holds it."""
        return self._keyring.mac("invite", table_id.encode()).hex()[:20]

    def is_invite(self, table_id: TableId, code: str | None) -> bool:
        given = (code or "").encode(errors="replace")
        return hmac.compare_digest(given, self.invite_code(table_id).encode())

    def view(self, loaded: Loaded, caller: Caller, *, stale_names: bool = False) -> TableView:
        """It is only for sending: its `last_result` is JSON already."""
        table = loaded.table
        seen = sight.view(table._replace(last_result=None), table.seat_of(caller.player))
        view = self.with_context(loaded, seen, stale_names=stale_names)
        view["last_result"] = self._last_result(loaded)
        joinable = table.status == "waiting" and not has_assigned_seats(table)
        invites = joinable and table.created.private and loaded.is_insider(caller)
        view["invite"] = self.invite_code(loaded.id) if invites else None
        return view

    def change(self, loaded: Loaded, caller: Caller) -> TableView:
        """The view after a change, with the receipt for it."""
        if not loaded.is_visible(caller):
            loaded = self._when_seat_was_vacated(loaded, caller)
        view = self.view(loaded, caller, stale_names=True)
        view["receipt"] = issue_receipt(loaded.id, loaded.head, self._keyring.signing_key)
        return view

    def with_context(self, loaded: Loaded, view: Json, *, stale_names: bool = False) -> TableView:
        """Add the table's id and version, the time, names, and the parts of its payments.

        With `stale_names`, it may show a name that changed in the last second.
        """
        read_names = self._players.recent_names if stale_names else self._players.names
        names = read_names(seat["player"] for seat in view["seats"] if seat["player"])
        for seat in view["seats"]:
            seat["name"] = names.get(seat["player"])
        head, now = loaded.head, format_instant(loaded.now)
        context = {"id": loaded.id, "version": head.seq, "head": head.hash, "now": now}
        if view["last_result"] and (result := loaded.table.last_result):
            view["last_result"] = explained_result(result, loaded.table)
        view["closing_parts"] = present_parts(closing_parts(loaded.table))
        return cast(TableView, context | view)

    def _last_result(self, loaded: Loaded) -> orjson.Fragment | None:
        """It is half of a view, the same for everyone, and stays for a whole deal."""
        table, known = loaded.table, self._last_results.get(loaded.id)
        if table.last_result is None:
            return None
        if known is None or known[0] is not table.last_result:
            shown = orjson.dumps(explained_result(table.last_result, table))
            known = self._last_results.put(loaded.id, (table.last_result, orjson.Fragment(shown)))
        return known[1]

    def _when_seat_was_vacated(self, loaded: Loaded, caller: Caller) -> Loaded:
        """A request can be repeated long after its sender gave up their seat at a private table."""
        left_at = None
        for commit in self._tables.streams.commits(loaded.id, loaded.head.seq):
            types = commit.types
            if "seat_vacated" in types and commit.by == caller.actor:
                left_at = commit.head.seq
            if "table_started" in types:
                break
        if left_at is None:
            raise not_found("table")
        return self._tables.replay(loaded.id, left_at)._replace(now=loaded.now)

    def listed(self, tables: list[Loaded], caller: Caller) -> list[Json]:
        return self._present_rows([loaded.row for loaded in tables], caller)

    def _present_rows(self, rows: list[TableRow], caller: Caller) -> list[Json]:
        modes = self._chat_modes.of_each([row.id for row in rows])
        listed: list[Json] = [
            present_row(row, caller.player) | {"chat": mode}
            for row, mode in zip(rows, modes, strict=True)
        ]
        seats = [seat for table in listed for seat in table["seats"]]
        names = self._players.names(seat["player"] for seat in seats if seat["player"])
        for seat in seats:
            seat["name"] = names.get(seat["player"])
        return listed

    def page(self, page: TablePage, caller: Caller) -> Json:
        return {"tables": self._present_rows(page.items, caller), "next": cursor_text(page.next)}


def explained_result(result: Result, table: Table) -> Json:
    """A finished deal of that table, with why its payments are what they are."""
    parts = deal_parts(table._replace(last_result=result))
    return sight.result_view(result) | {"parts": present_parts(parts)}


def present_parts(parts: list[Part]) -> list[Json]:
    return [part._asdict() for part in parts]


def depends_on_seat(record: Record) -> bool:
    return record.content.type in _SHOWN_TO_OWNER


def present_event(record: Record, seat: int | None) -> EventView:
    chained, content = record.chained, record.content
    is_as_stored = (content.type, content.v) in _SHOWN_AS_STORED
    return {
        "seq": chained["seq"],
        "type": content.type,
        "at": chained["at"],
        "by": chained["by"],
        "data": content.data if is_as_stored else sight.event_data(record.event(), seat),
        "hash": record.hash,
    }
