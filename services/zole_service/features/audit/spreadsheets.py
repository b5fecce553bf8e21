"""Score sheets and ledgers as CSV. They come from the streams, never from a projection."""

from collections.abc import Iterator
from itertools import product

from zole.instants import format_instant
from zole_service.features.audit.env import AuditEnv
from zole_service.features.audit.finding import Search, imported_at
from zole_service.features.ledger.repository import POSTED
from zole_service.features.ledger.transfers import Transfer, player_of
from zole_service.features.operators.log import CORRECTION
from zole_service.features.results.score_sheet import Line, Tally
from zole_service.features.tables.ids import TableId
from zole_service.features.tables.repository import Loaded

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
    """A row for each change of a balance that was made, or imported, in the search's period."""
    if not (loaded.table.counts and loaded.table.rules.stake):
        return
    stake, players = loaded.table.rules.stake, [seat.player for seat in loaded.table.seats]
    names, imported = _names(env, players), imported_at(env, loaded.id)
    for line in _lines(env, loaded):
        place = format_instant(line.at), line.kind, loaded.id, line.seq, line.deal
        for player, name, points in zip(players, names, line.payments, strict=True):
            if points and search.player in (None, player) and search.spans(imported or line.at):
                yield player, name, *place, points, stake, points * stake, None, None


def transfer_rows(
    env: AuditEnv, search: Search, table_id: TableId | None
) -> Iterator[tuple[object, ...]]:
    """Corrections, and then deposits, withdrawals, reversals, fees and prizes."""
    if search.status is not None:
        return
    wallets = (player_of(name) for name, _ in env.accounts.all())
    players = [search.player] if search.player else list(filter(None, wallets))
    for are_corrections, player in product((True, False), players):
        who, streams = (player, *_names(env, [player])), env.accounts.streams
        for commit in streams.commits(player, streams.last_seq(player)):
            for _, posted in commit.events(POSTED):
                kind, chips, _other, reference, table, deal, reason, *_ = posted.transfer
                at = posted.made_at or commit.head.at
                is_wanted = search.spans(at) and table_id in (None, table)
                if (
                    is_wanted
                    and not posted.transfer.is_result
                    and are_corrections == (kind == "correction")
                ):
                    seq = _log_seq(env, player, posted.transfer) if are_corrections else None
                    place = format_instant(at), kind, table, seq, deal
                    yield *who, *place, None, None, chips, reason, reference or ""


def _log_seq(env: AuditEnv, player: str, correction: Transfer) -> int | None:
    if correction.act:
        return correction.act.seq
    logged = (entry for entry in env.log.entries(player=player) if entry.action == CORRECTION)
    return next((x.seq for x in logged if x.details.get("reference") == correction.reference), None)


def _lines(env: AuditEnv, loaded: Loaded) -> Iterator[Line]:
    tally = Tally()
    for commit in env.tables.streams.commits(loaded.id, loaded.head.seq):
        yield from tally.read(commit)


def _names(env: AuditEnv, players: list[str | None]) -> list[str]:
    names = env.players.names(player for player in players if player)
    return [names.get(player or "") or "" for player in players]
