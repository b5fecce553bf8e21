"""Telling a table's players that it has started or closed, and that it is their turn."""

from collections.abc import Iterator
from dataclasses import dataclass

from zole import events as e
from zole_service.eventstore.envelope import Commit
from zole_service.eventstore.followers import Follower
from zole_service.features.messages import notice_types
from zole_service.features.messages.notices import Addressed, Notices
from zole_service.features.messages.turns import TURN_TYPES, turn_key, your_turn
from zole_service.features.tables.aggregate import TABLES
from zole_service.features.tables.ids import TableId
from zole_service.features.tables.repository import Tables
from zole_service.features.tables.rows import TableRow
from zole_service.http.callers import PlayerId

NEWS_TYPES = frozenset({"table_started", "table_closed", *TURN_TYPES})


@dataclass(frozen=True)
class _Env:
    tables: Tables
    notices: Notices


def _tell_players(env: _Env, commits: list[Commit]) -> None:
    # Seats are fixed by the time of each of these events, so the table as it is now will do.
    # Its row has the seats, so the moves since the last batch need not be replayed.
    rows = {row.id: row for row in env.tables.rows_of({commit.id for commit in commits})}
    subscribers = env.tables.subscriptions.of(rows)
    env.notices.send_all(
        [
            Addressed(PlayerId(player), notice, key)
            for commit in commits
            if (row := rows.get(TableId(commit.id)))
            for _, event in commit.events(NEWS_TYPES)
            for seat, notice, key in _news(env.tables, commit, event, row)
            if (player := row.seats[seat].player)
            and (not isinstance(notice, notice_types.YourTurn) or player in subscribers[row.id])
        ]
    )
    for commit in commits:
        if "table_closed" in commit.types:
            env.tables.subscriptions.end(commit.id)


def _news(
    tables: Tables, commit: Commit, event: e.Event, row: TableRow
) -> Iterator[tuple[int, notice_types.Notice, str]]:
    """Each notice with its seat, and the key by which it is sent once."""
    id, seats, head = commit.id, range(len(row.seats)), commit.head
    match event:
        case e.TableStarted():
            yield from ((seat, notice_types.TableStarted(id, seat), id) for seat in seats)
        case e.TableClosed(reason=reason, scores=scores):
            for seat in seats:
                yield seat, notice_types.TableClosed(id, seat, reason, scores), head.hash
        case _ if turn := your_turn(tables, row, event, head.at):
            yield turn.seat, turn, turn_key(turn, head.at)


NOTICES = Follower("notices", {TABLES: NEWS_TYPES}, _tell_players, reads_imports=False)
