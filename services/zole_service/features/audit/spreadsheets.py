"""Score sheets and ledgers as CSV. They come from the streams, never from a projection."""

from collections.abc import Iterable, Iterator

from zole.instants import format_instant
from zole_service.features.audit.env import AuditEnv
from zole_service.features.audit.finding import Search
from zole_service.features.operators.log import CORRECTION
from zole_service.features.results.score_sheet import Line, Tally
from zole_service.features.tables.ids import TableId
from zole_service.features.tables.repository import Loaded
from zole_service.text.printable import Name

SHEET = (
    "table", "seq", "at", "kind", "deal", "dealer", "contract", "declarer", "outcome",
    "seat", "player", "name", "bot", "points", "total",
)  # fmt: skip
LEDGER = (
    "player", "name", "at", "kind", "table", "seq", "deal", "points", "stake", "chips", "reason",
    "reference",
)  # fmt: skip


def sheet_rows(env: AuditEnv, loaded: Loaded) -> Iterator[tuple[object, ...]]:
    """A row for each seat on each line of the sheet."""
    seats = loaded.table.seats
    names = _names(env, [seat.player for seat in seats])
    for line in _lines(env, loaded):
        place = loaded.id, line.seq, format_instant(line.at), line.kind
        deal = line.deal, line.dealer, line.contract, line.declarer, line.outcome
        for number, seat in enumerate(seats):
            who = number, seat.player, names[number], seat.bot
            yield *place, *deal, *who, line.payments[number], line.totals[number]


def payment_rows(env: AuditEnv, loaded: Loaded, search: Search) -> Iterator[tuple[object, ...]]:
    """A row for each change of a balance that was made in the search's period."""
    if not (loaded.table.counts and loaded.table.rules.stake):
        return
    stake, players = loaded.table.rules.stake, [seat.player for seat in loaded.table.seats]
    names = _names(env, players)
    for line in _lines(env, loaded):
        place = format_instant(line.at), line.kind, loaded.id, line.seq, line.deal
        for player, name, points in zip(players, names, line.payments, strict=True):
            if points and search.player in (None, player) and search.spans(line.at):
                yield player, name, *place, points, stake, points * stake, None, None


def correction_rows(
    env: AuditEnv, search: Search, table_id: TableId | None
) -> Iterator[tuple[object, ...]]:
    for entry in env.log.entries(table=table_id, player=search.player):
        if entry.action == CORRECTION and search.status is None and search.spans(entry.at):
            details = entry.details
            who = details["player"], *_names(env, [details["player"]])
            place = format_instant(entry.at), "correction", details.get("table"), entry.seq, None
            why = details["reason"], Name(details.get("reference", ""))
            yield *who, *place, None, None, details["chips"], *why


def transfer_rows(
    env: AuditEnv, search: Search, table_id: TableId | None
) -> Iterator[tuple[object, ...]]:
    """Deposits, withdrawals, reversals, fees and prizes."""
    if search.status is not None:
        return
    players: Iterable[str] = [search.player] if search.player else sorted(env.wallets.players())
    if table_id is not None:
        players = env.tables.load(table_id).players
    for loaded in filter(None, map(env.wallets.load_if_any, players)):
        who = loaded.id, *_names(env, [loaded.id])
        for at, moved in loaded.state.made_transfers():
            if moved.kind != "correction" and search.spans(at) and table_id in (None, moved.table):
                place = format_instant(at), moved.kind, moved.table, None, moved.deal
                why = moved.reason, Name(moved.reference or "")
                yield *who, *place, None, None, moved.chips, *why


def _lines(env: AuditEnv, loaded: Loaded) -> Iterator[Line]:
    tally = Tally()
    for commit in env.tables.streams.commits(loaded.id, loaded.head.seq):
        yield from tally.read(commit)


def _names(env: AuditEnv, players: list[str | None]) -> list[Name]:
    names = env.players.names(player for player in players if player)
    return [Name(names.get(player or "") or "") for player in players]
