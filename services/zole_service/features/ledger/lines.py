"""A player's ledger: a line for each staked table and each transfer, which sum to the balance."""

from collections.abc import Iterator
from heapq import merge

from zole.codec import Json
from zole.instants import format_instant
from zole_service.eventstore.index import Listing
from zole_service.features.ledger.events import TableTotalled, TransferPosted
from zole_service.features.ledger.repository import LINE, Accounts
from zole_service.features.ledger.transfers import table_account
from zole_service.http.callers import PlayerId


def ledger_lines(
    accounts: Accounts, player: PlayerId, after: Listing | None = None, page: int = 256
) -> Iterator[tuple[Listing, Json]]:
    """Newest first, from just past `after`. A table stands at the time it was made."""
    at_open_tables = {
        Listing(seat.terms.made_at, table): TableTotalled(table, seat.terms, seat.won, False)
        for table, seat in accounts.wallet(player).seats.items()
        if seat.terms and (after is None or (seat.terms.made_at, table) < after)
    }
    found = accounts.tags.find(
        player, LINE, after.cursor if after else "", newest_first=True, page=page
    )
    stored = (
        (Listing.from_cursor(each.tag.removeprefix(f"{LINE}|")), each.event) for each in found
    )
    # A table can close between the two readings.
    for place, event in merge(
        sorted(at_open_tables.items(), key=_place, reverse=True),
        (each for each in stored if each[0] not in at_open_tables),
        key=_place,
        reverse=True,
    ):
        yield place, {"at": format_instant(place.at)} | _line(event)


def _place(line: tuple[Listing, object]) -> Listing:
    return line[0]


def _line(event: TableTotalled | TransferPosted) -> Json:
    if isinstance(event, TransferPosted):
        kind, chips, account, reference, table, _, reason, *_ = event.transfer
        line = {"kind": kind, "chips": chips, "table": table, "points": None, "stake": None}
        return line | {"final": True, "reason": reason, "reference": reference, "account": account}
    stake = event.terms.stake if event.terms else 1
    line = {"kind": "table", "chips": event.won, "table": event.table, "points": event.won // stake}
    about = {"reason": None, "reference": None, "account": table_account(event.table)}
    return line | {"stake": stake, "final": event.is_final} | about
