"""A table and its events as one caller gets them. `zole.sight` decides which cards they see."""

from zole import sight
from zole.codec import Json
from zole.instants import format_instant
from zole_service.app import Service
from zole_service.eventstore.envelope import Record
from zole_service.eventstore.receipts import issue_receipt
from zole_service.eventstore.repository import Loaded
from zole_service.features.tables.listings import is_by_arrangement
from zole_service.http.authentication import Caller
from zole_service.problems import no_such_table


def is_visible(loaded: Loaded, caller: Caller) -> bool:
    return not loaded.table.created.private or _is_insider(loaded, caller)


def require_visible(loaded: Loaded, caller: Caller) -> Loaded:
    """To outsiders, a private table does not exist."""
    if not is_visible(loaded, caller):
        raise no_such_table()
    return loaded


def load_visible(service: Service, table_id: str, caller: Caller) -> Loaded:
    return require_visible(service.tables.load(table_id), caller)


def invite_code(service: Service, table_id: str) -> str:
    """Derived from the secret, so that no event and no key holds it."""
    return service.keyring.mac("invite", table_id.encode()).hex()[:20]


def present_view(
    service: Service, loaded: Loaded, caller: Caller, *, hurried: bool = False
) -> Json:
    table = loaded.table
    seen = sight.view(table, table.seat_of(caller.player))
    view = with_context(service, loaded, seen, hurried=hurried)
    joinable = table.status == "waiting" and not is_by_arrangement(table)
    invites = joinable and table.created.private and _is_insider(loaded, caller)
    view["invite"] = invite_code(service, loaded.id) if invites else None
    return view


def present_change(service: Service, loaded: Loaded, caller: Caller) -> Json:
    """The view after a change, with the receipt for it."""
    if not is_visible(loaded, caller):
        loaded = _as_they_left_it(service, loaded, caller)
    view = present_view(service, loaded, caller, hurried=True)
    view["receipt"] = issue_receipt(loaded.id, loaded.head, service.keyring.signing_key)
    return view


def with_context(service: Service, loaded: Loaded, view: Json, *, hurried: bool = False) -> Json:
    """Add what the engine does not know: the table's id and version, the time, and names.

    A `hurried` view may show a name that changed in the last second.
    """
    read_names = service.players.recent_names if hurried else service.players.names
    names = read_names(seat["player"] for seat in view["seats"] if seat["player"])
    for seat in view["seats"]:
        seat["name"] = names.get(seat["player"])
    head, now = loaded.head, format_instant(loaded.now)
    return {"id": loaded.id, "version": head.seq, "head": head.hash, "now": now, **view}


def present_event(record: Record, seat: int | None) -> Json:
    return {
        "seq": record.seq,
        "type": record.content.type,
        "at": record.chained["at"],
        "by": record.chained["by"],
        "data": sight.event_data(record.content.event(), seat),
        "hash": record.hash,
    }


def _as_they_left_it(service: Service, loaded: Loaded, caller: Caller) -> Loaded:
    """A request can be repeated long after its sender gave up their seat at a private table."""
    left_at = None
    for commit in service.streams.commits(loaded.id, loaded.head.seq):
        types = {content.type for content in commit.contents}
        if "seat_vacated" in types and commit.by == caller.actor:
            left_at = commit.head.seq
        if "table_started" in types:
            break
    if left_at is None:
        raise no_such_table()
    return service.tables.load_at(loaded.id, left_at)._replace(now=loaded.now)


def _is_insider(loaded: Loaded, caller: Caller) -> bool:
    return caller.role == "operator" or loaded.table.seat_of(caller.player) is not None
