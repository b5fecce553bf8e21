"""All that an append changes besides the stream, worked out from the states before and after."""

from collections.abc import Collection
from typing import TypedDict

from zole.state import Table
from zole_service.eventstore.envelope import Commit
from zole_service.eventstore.index import Listing, index_member
from zole_service.eventstore.schedule import (
    ANNOUNCE_WITHIN_MS,
    Feed,
    announcement,
    duties_of,
    member,
)
from zole_service.features.tables.listings import lists_of
from zole_service.redis import layout

_WAKING_EVENTS: dict[Feed, frozenset[str]] = {
    "results": frozenset({"deal_finished", "table_closed"}),
    "webhook": frozenset({"turn_started", "table_resumed", "table_closed"}),
}


class Plan(TypedDict):
    """The last argument of append.lua. Numbers travel as text, which Lua does not round."""

    list: list[str]
    unlist: list[str]
    set: list[tuple[str, str, str]]
    clear: list[str]
    feed: list[tuple[str, str, str]]
    publish: dict[str, str]


def plan_effects(
    before: Table | None, after: Table, commit: Commit, feeds: Collection[Feed]
) -> Plan:
    table_id, now, seq = commit.table, commit.head.at, str(commit.head.seq)
    listed: set[str] = set()
    unlisted: set[str] = set()
    if before is None or before.status != after.status or after.status == "waiting":
        listed = index_members(table_id, after)
        unlisted = set() if before is None else index_members(table_id, before) - listed

    duties = duties_of(after)
    ended = [] if before is None else [task for task in duties_of(before) if task not in duties]
    types = {content.type for content in commit.contents}
    woken = [feed for feed in feeds if not types.isdisjoint(_WAKING_EVENTS[feed])]

    publish = {layout.table_channel(table_id): seq}
    soonest = now if woken else min((due.at for due in duties.values()), default=None)
    if soonest is not None and soonest < now + ANNOUNCE_WITHIN_MS:
        publish[layout.DUE_CHANNEL] = announcement(table_id, soonest)
    return {
        "list": sorted(listed),
        "unlist": sorted(unlisted),
        "set": [
            (member(table_id, task), str(at), str(mark)) for task, (at, mark) in duties.items()
        ],
        "clear": [member(table_id, task) for task in ended],
        "feed": [(member(table_id, feed), str(now), seq) for feed in woken],
        "publish": publish,
    }


def index_members(table_id: str, table: Table) -> set[str]:
    return {index_member(name, Listing(at, table_id)) for name, at in lists_of(table).items()}
