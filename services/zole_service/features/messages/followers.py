"""Telling a table's players that it has started or closed, and that it is their turn."""

from collections.abc import Iterator
from dataclasses import dataclass

from zole import events as e
from zole_service.eventstore.envelope import Commit
from zole_service.eventstore.followers import Follower
from zole_service.features.messages import kinds
from zole_service.features.messages.notices import Addressed, Notices
from zole_service.features.messages.turns import TURN_TYPES, your_turn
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
    stored = env.tables.rows.stored({commit.id for commit in commits})
    rows = (env.tables.row_of(id, packed) for id, packed in stored.items())
    row_of = {row.id: row for row in rows if row}
    env.notices.send_all(
        [
            # The hash, since after a restore the same `seq` can be another event.
            Addressed(PlayerId(player), notice, f"{commit.head.hash} {seq}")
            for commit in commits
            if (row := row_of.get(TableId(commit.id)))
            for seq, event in commit.events(NEWS_TYPES)
            for seat, notice in _news(env.tables, commit, event, row)
            if (player := row.seats[seat].player)
        ]
    )


def _news(
    tables: Tables, commit: Commit, event: e.Event, row: TableRow
) -> Iterator[tuple[int, kinds.Notice]]:
    id, seats = commit.id, range(len(row.seats))
    match event:
        case e.TableStarted():
            yield from ((seat, kinds.TableStarted(id, seat)) for seat in seats)
        case e.TableClosed(reason=reason, scores=scores):
            yield from ((seat, kinds.TableClosed(id, seat, reason, scores)) for seat in seats)
        case _ if turn := your_turn(tables, row, event, commit.head.at):
            yield turn.seat, turn


NOTICES = Follower("notices", {TABLES: NEWS_TYPES}, _tell_players, reads_imports=False)
