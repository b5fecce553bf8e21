"""A table's row: what lists show of it. It holds no card, and nothing that a spectator lacks."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

from zole.buy_in import chips_left
from zole.codec import Json
from zole.instants import Instant, format_instant
from zole.rake import Rake
from zole.rules import Rules
from zole.state import Table
from zole.terms import ClosedReason, Origin, Status
from zole.timing import wait_ends
from zole_service.features.tables.ids import TableId
from zole_service.features.tables.listings import lists_of

# Raise it when a row's meaning changes. Older rows are then ignored, until `zole rebuild`.
ROW_VERSION = 1


class SeatRow(NamedTuple):
    player: str | None
    bot: str | None
    away: bool
    left: bool
    score: int
    chips: int | None


class TableRow(NamedTuple):
    """All but `id` is stored, as a JSON array in this order."""

    id: TableId
    version: int
    lists: Sequence[str]
    status: Status
    closed_reason: ClosedReason | None
    origin: Origin
    private: bool
    preset: bool
    counts: bool
    rematch_of: str | None
    created_at: Instant
    waits_until: Instant | None
    closed_at: Instant | None
    deals_played: int
    turn: tuple[int, int, Instant | None] | None  # Its number, seat and deadline.
    rule_values: Sequence[Any]
    seat_values: Sequence[Sequence[Any]]
    rake_values: Sequence[Any] | None = None  # Stored only if there is a rake.

    @classmethod
    def of(cls, id: TableId, table: Table, version: int) -> Self:
        return cls(id, *row_values(table, version))

    @property
    def rules(self) -> Rules:
        return Rules(*self.rule_values)

    @property
    def seats(self) -> list[SeatRow]:
        return list(map(SeatRow._make, self.seat_values))


def row_values(table: Table, version: int) -> tuple[Any, ...]:
    """The stored fields of `TableRow`, as plain tuples. Every move pays for this."""
    created, status, turn = table.created, table.status, table.turn
    return (
        version,
        tuple(lists_of(table)),
        status,
        table.closed_reason,
        created.origin,
        created.private,
        created.preset_deals > 0,
        table.counts,
        created.rematch_of,
        table.created_at,
        wait_ends(table) if status == "waiting" else None,
        table.touched_at if status == "closed" else None,
        table.deals_played,
        turn and (turn.number, turn.seat, turn.deadline if status == "playing" else None),
        tuple(table.rules),
        [
            (seat.player, seat.bot, seat.away, seat.left, seat.score, chips_left(table, number))
            for number, seat in enumerate(table.seats)
        ],
        *([tuple(table.rake)] if table.rake else ()),
    )


def present_row(row: TableRow, player: str | None) -> Json:
    """A table in a list, as this player gets it. Names and `chat` are still to be added."""
    seats = [
        {
            "seat": number,
            "name": None,
            "player": sitter,
            "bot": bot,
            "away": away,
            "left": left,
            "score": score,
            "chips": chips,
        }
        for number, (sitter, bot, away, left, score, chips) in enumerate(row.seat_values)
    ]
    you = next((seat["seat"] for seat in seats if player and seat["player"] == player), None)
    turn = row.turn and {"number": row.turn[0], "seat": row.turn[1], "deadline": _time(row.turn[2])}
    on_turn = row.status == "playing" and row.turn is not None and row.turn[1] == you
    return {
        "id": row.id,
        "version": row.version,
        "status": row.status,
        "closed_reason": row.closed_reason,
        "origin": row.origin,
        "private": row.private,
        "preset": row.preset,
        "rematch_of": row.rematch_of,
        "created_at": format_instant(row.created_at),
        "rules": row.rules._asdict(),
        "rake": row.rake_values and Rake(*row.rake_values).shown(),
        "counts": row.counts,
        "seats": seats,
        "deals_played": row.deals_played,
        "turn": turn,
        "waits_until": _time(row.waits_until),
        "closed_at": _time(row.closed_at),
        "you": you,
        "your_turn": on_turn and you is not None and not seats[you]["left"],
    }


def _time(instant: Instant | None) -> str | None:
    return None if instant is None else format_instant(instant)
