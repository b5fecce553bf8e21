"""Keeping the feed of the lobby's changes."""

from dataclasses import dataclass

from zole.state import Table
from zole_service.eventstore.envelope import Commit
from zole_service.eventstore.followers import Follower
from zole_service.features.tables.aggregate import TABLES
from zole_service.features.tables.ids import TableId
from zole_service.features.tables.listings import has_assigned_seats
from zole_service.features.tables.repository import Tables
from zole_service.live.feeds import Feed, Feeds
from zole_service.redis import layout

CHANGES = Feed(layout.in_shard(0, "lobby-changes"), most=2_000, keep_ms=3_600_000)
_TYPES = {"table_created", "player_seated", "bot_seated", "seat_vacated", "table_closed"}


@dataclass(frozen=True)
class _Env:
    tables: Tables
    feeds: Feeds


def _note_changes(env: _Env, commits: list[Commit]) -> None:
    tables = {t.id: t.table for t in env.tables.load_readable({commit.id for commit in commits})}
    now = env.feeds.now()
    for commit in commits:
        table = tables.get(TableId(commit.id))
        if table and (change := _change(commit.types, table)):
            env.feeds.add(CHANGES, commit.head.hash, {"type": change, "table": commit.id}, now)


def _change(types: list[str], table: Table) -> str | None:
    if table.created.private or has_assigned_seats(table):
        return None
    if "table_created" in types:
        return None if "table_started" in types else "table_opened"
    if "table_started" in types:
        return "table_left"
    if "table_closed" in types:
        return None if table.deals_started else "table_left"
    return "table_changed"


LOBBY = Follower("lobby", {TABLES: _TYPES}, _note_changes, reads_imports=False)
