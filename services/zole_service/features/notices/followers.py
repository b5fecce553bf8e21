"""Telling a table's players that it has started or closed, and that it is their turn."""

from collections.abc import Iterator
from dataclasses import dataclass

from zole import events as e
from zole_service.eventstore.envelope import Commit
from zole_service.eventstore.followers import Follower
from zole_service.features.notices import kinds
from zole_service.features.notices.sending import Addressed, Notices
from zole_service.features.tables.aggregate import TABLES
from zole_service.features.tables.ids import TableId
from zole_service.features.tables.repository import Tables
from zole_service.features.tables.rows import SeatRow
from zole_service.http.callers import PlayerId

_TYPES = frozenset({"table_started", "turn_started", "table_resumed", "table_closed"})


@dataclass(frozen=True)
class _Env:
    tables: Tables
    notices: Notices


def _tell_players(env: _Env, commits: list[Commit]) -> None:
    # Seats are fixed by the time of each of these events, so the table as it is now will do.
    # Its row has the seats, so the moves since the last batch need not be replayed.
    stored = env.tables.rows.stored({commit.id for commit in commits})
    rows = (env.tables.row_of(id, packed) for id, packed in stored.items())
    seats_at = {row.id: row.seats for row in rows if row}
    env.notices.send_all(
        [
            # The hash, since after a restore the same `seq` can be another event.
            Addressed(PlayerId(player), notice, f"{commit.head.hash} {seq}")
            for commit in commits
            if (seats := seats_at.get(TableId(commit.id)))
            for seq, event in commit.events(_TYPES)
            for seat, notice in _news(env.tables, commit, event, seats)
            if (player := seats[seat].player)
        ]
    )


def _news(
    tables: Tables, commit: Commit, event: e.Event, seated: list[SeatRow]
) -> Iterator[tuple[int, kinds.Notice]]:
    id, seats = commit.id, range(len(seated))
    match event:
        case e.TableStarted():
            yield from ((seat, kinds.TableStarted(id, seat)) for seat in seats)
        case e.TableClosed(reason=reason, scores=scores):
            yield from ((seat, kinds.TableClosed(id, seat, reason, scores)) for seat in seats)
        case e.TurnStarted(number, seat, deadline) if _is_present(seated[seat]):
            yield seat, kinds.YourTurn(id, seat, number, deadline)
        case e.TableResumed():
            turn = next((loaded.table.turn for loaded in tables.load_readable([id])), None)
            if turn and turn.running_since == commit.head.at and _is_present(seated[turn.seat]):
                yield turn.seat, kinds.YourTurn(id, turn.seat, turn.number, turn.deadline)


def _is_present(seat: SeatRow) -> bool:
    return not (seat.bot or seat.away or seat.left)


NOTICES = Follower(
    "notices", {TABLES: _TYPES}, _tell_players, pause_seconds=0.1, reads_imports=False
)
