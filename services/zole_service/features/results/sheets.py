"""A table's stored score sheet: its lines, and the position that they have been written up to."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from zole.state import Table
from zole.terms import Pules
from zole_service.eventstore.envelope import Commit, Head
from zole_service.features.results.env import ResultsEnv
from zole_service.features.results.score_sheet import Line, Tally
from zole_service.features.results.sealed_hash import DamagedResultsError, SealedHash
from zole_service.features.tables.ids import TableId
from zole_service.features.tables.repository import Loaded
from zole_service.retries import retry

POSITION = "position"
LINES_PER_WRITE = 100


@dataclass
class Position:
    """The last event read, the tally there, and what players' totals need to know of the table."""

    head: Head = field(default=Head())
    tally: Tally = field(default_factory=Tally)
    players: list[str | None] = field(default_factory=list)
    private: bool = False
    preset: bool = False

    def describe(self, table: Table) -> None:
        self.players = [seat.player for seat in table.seats]
        self.private, self.preset = table.created.private, table.created.preset_deals > 0

    def read(self, commit: Commit) -> list[Line]:
        self.head = commit.head
        return list(self.tally.read(commit))

    def stored_form(self) -> list[Any]:
        tally = self.tally
        counted = [tally.lines, tally.dealer, [*tally.pules], tally.by_seat, tally.counted_to]
        table = [self.players, self.private, self.preset]
        return [[*self.head], counted, *table]

    @classmethod
    def from_stored(cls, stored: list[Any]) -> "Position":
        head, (lines, dealer, pules, by_seat, counted_to), *table = stored
        return cls(Head(*head), Tally(lines, dealer, _pules(pules), by_seat, counted_to), *table)


def sheet_hash(env: ResultsEnv, table_id: TableId) -> SealedHash:
    return SealedHash.of_table(env.redis, env.keyring, table_id)


def stored_position(env: ResultsEnv, table_id: TableId) -> Position | None:
    (stored,) = sheet_hash(env, table_id).read(POSITION)[1]
    return None if stored is None else Position.from_stored(stored)


def update_sheet(env: ResultsEnv, table_id: TableId) -> Position:
    """Bring the stored sheet up to the table's last event. Lines and position move together."""
    stored_hash = sheet_hash(env, table_id)
    while True:
        revision, position = _read_position(stored_hash)
        # Loaded second, so that a position past its head means a history that lost its tail.
        loaded = env.tables.load(table_id)
        if position is None or not _is_in_history(env, loaded, position.head):
            return rewrite(env, table_id)
        if position.head == loaded.head:
            return position
        lines = _advance(env, loaded, position, LINES_PER_WRITE)
        written = stored_hash.write(revision, lines | {POSITION: position.stored_form()})
        if written and position.head == loaded.head:
            return position


def rewrite(env: ResultsEnv, table_id: TableId) -> Position:
    """Work the sheet out from the first event, and put it in the stored one's place at once."""
    stored_hash, position = sheet_hash(env, table_id), Position()
    lines: dict[str, Any] = {}

    def attempt() -> Position | None:
        nonlocal position, lines
        revision, loaded = stored_hash.revision(), env.tables.load(table_id)
        if not _is_in_history(env, loaded, position.head):
            position, lines = Position(), {}
        lines |= _advance(env, loaded, position)
        fields = lines | {POSITION: position.stored_form()} if loaded.table.deals_started else {}
        return position if stored_hash.write(revision, fields, replace=True) else None

    return retry(attempt, "table")


def sheet_lines(env: ResultsEnv, loaded: Loaded, skip: int, limit: int) -> list[Line]:
    """A page of the sheet, exact for `loaded`: what is not stored yet is read from the stream."""
    try:
        fields = map(str, range(skip, skip + limit))
        stored, *page = sheet_hash(env, loaded.id).read(POSITION, *fields)[1]
    except DamagedResultsError:
        stored, page = None, []
    position = Position() if stored is None else Position.from_stored(stored)
    page = page[: max(0, position.tally.lines - skip)]
    # The sheet may have been written up further since the caller loaded the table.
    latest = env.tables.load(loaded.id) if position.head.seq > loaded.head.seq else loaded
    if None in page or not _is_in_history(env, latest, position.head):
        position, page = Position(), []
    lines = [line for line in map(line_from_stored, page) if line.seq <= loaded.head.seq]
    unwanted = max(0, skip - position.tally.lines)
    unstored = _lines_after(env, loaded, position)
    return lines + list(islice(unstored, unwanted, unwanted + limit - len(page)))


def line_from_stored(stored: list[Any]) -> Line:
    kind, seq, at, payments, totals, pules, *rest = stored
    return Line(kind, seq, at, tuple(payments), tuple(totals), _pules(pules), *rest)


def _pules(stored: list[Any]) -> Pules:
    return Pules(stored[0], tuple(stored[1]))


def _read_position(stored_hash: SealedHash) -> tuple[bytes, Position | None]:
    try:
        revision, (stored,) = stored_hash.read(POSITION)
    except DamagedResultsError:
        return b"", None
    return revision, None if stored is None else Position.from_stored(stored)


def _is_in_history(env: ResultsEnv, loaded: Loaded, head: Head) -> bool:
    if head.seq >= loaded.head.seq:
        return head == loaded.head
    if head.seq == 0:
        return True
    return next(env.tables.streams.commits(loaded.id, head.seq + 1, head.seq)).prev == head.hash


def _lines_after(env: ResultsEnv, loaded: Loaded, position: Position) -> Iterator[Line]:
    for commit in env.tables.streams.commits(loaded.id, loaded.head.seq, position.head.seq):
        yield from position.read(commit)


def _advance(
    env: ResultsEnv, loaded: Loaded, position: Position, enough: int | None = None
) -> dict[str, Any]:
    """Move the position on, and return the new lines as they are stored, by number."""
    position.describe(loaded.table)
    lines: dict[str, Any] = {}
    first = position.tally.lines
    for commit in env.tables.streams.commits(loaded.id, loaded.head.seq, position.head.seq):
        for line in position.read(commit):
            lines[str(first + len(lines))] = [*line[:5], [*line.pules], *line[6:]]
        if enough is not None and len(lines) >= enough:
            break
    return lines
