"""Score sheets and ledgers as CSV. They come from the streams, never from a projection."""

from collections.abc import Iterable, Iterator

from zole.instants import format_instant
from zole_service.app import Service
from zole_service.eventstore.repository import Loaded
from zole_service.features.audit.finding import Search
from zole_service.features.operators import recording as log
from zole_service.features.operators.log import CORRECTION
from zole_service.features.results.score_sheet import Line, Tally
from zole_service.text.printable import Name, as_csv

_SHEET = (
    "table", "seq", "at", "kind", "deal", "dealer", "contract", "declarer", "outcome",
    "seat", "player", "name", "bot", "points", "total",
)  # fmt: skip
_LEDGER = (
    "player", "name", "at", "kind", "table", "seq", "deal", "points", "stake", "chips", "reason",
)  # fmt: skip


def score_sheets(service: Service, tables: Iterable[Loaded]) -> Iterator[bytes]:
    """A row for each seat on each line of each sheet."""
    return as_csv(_SHEET, (row for loaded in tables for row in _sheet_rows(service, loaded)))


def ledgers(
    service: Service, tables: Iterable[Loaded], search: Search, table_id: str | None
) -> Iterator[bytes]:
    """A row for each change of a balance: the tables' payments, then operators' corrections."""

    def rows() -> Iterator[tuple[object, ...]]:
        for loaded in tables:
            if loaded.table.counts and loaded.table.rules.stake:
                yield from _payment_rows(service, loaded, search.player)
        if search.status is None:
            yield from _correction_rows(service, search, table_id)

    return as_csv(_LEDGER, rows())


def _sheet_rows(service: Service, loaded: Loaded) -> Iterator[tuple[object, ...]]:
    seats = loaded.table.seats
    names = _names(service, [seat.player for seat in seats])
    for line in _lines(service, loaded):
        place = loaded.id, line.seq, format_instant(line.at), line.kind
        deal = line.deal, line.dealer, line.contract, line.declarer, line.outcome
        for number, seat in enumerate(seats):
            who = number, seat.player, names[number], seat.bot
            yield *place, *deal, *who, line.payments[number], line.totals[number]


def _payment_rows(
    service: Service, loaded: Loaded, only: str | None
) -> Iterator[tuple[object, ...]]:
    stake, players = loaded.table.rules.stake, [seat.player for seat in loaded.table.seats]
    names = _names(service, players)
    for line in _lines(service, loaded):
        place = format_instant(line.at), line.kind, loaded.id, line.seq, line.deal
        for player, name, points in zip(players, names, line.payments, strict=True):
            if points and only in (None, player):
                yield player, name, *place, points, stake, points * stake, None


def _correction_rows(
    service: Service, search: Search, table_id: str | None
) -> Iterator[tuple[object, ...]]:
    for entry in log.entries(service, table=table_id, player=search.player):
        if entry.action == CORRECTION and search.spans(entry.at):
            details = entry.details
            who = details["player"], *_names(service, [details["player"]])
            place = format_instant(entry.at), "correction", details.get("table"), entry.seq, None
            yield *who, *place, None, None, details["chips"], details["reason"]


def _lines(service: Service, loaded: Loaded) -> Iterator[Line]:
    tally = Tally()
    for commit in service.streams.commits(loaded.id, loaded.head.seq):
        yield from tally.read(commit)


def _names(service: Service, players: list[str | None]) -> list[Name]:
    names = service.players.names(player for player in players if player)
    return [Name(names.get(player or "") or "") for player in players]
