"""A player's chips: the balance, and the lines that add up to it."""

from typing import NamedTuple

from zole.instants import Instant
from zole.terms import Reason
from zole_service.app import Service
from zole_service.eventstore.index import Listing
from zole_service.features.results.accounts import Share, account_book, read_total
from zole_service.features.results.corrections import Corrections
from zole_service.features.tables.listings import closed_tables_of, open_tables_of
from zole_service.redis import layout


class Balance(NamedTuple):
    from_tables: int
    from_corrections: int

    @property
    def chips(self) -> int:
        return self.from_tables + self.from_corrections


class LedgerLine(NamedTuple):
    """A staked table's result so far, with its `share`, or an operator's correction."""

    place: Listing
    chips: int
    table: str | None
    share: Share | None = None
    reason: Reason | None = None

    @property
    def at(self) -> Instant:
        return self.place.at


def is_on_the_books(service: Service, player: str) -> bool:
    """An erased or imported player has no record, but their chips remain."""
    return layout.is_id(player) and bool(
        service.players.get(player)
        or service.index.count(closed_tables_of(player))
        or service.index.count(open_tables_of(player))
        or Corrections(service.redis, service.keyring).of(player)
    )


def balance(service: Service, player: str) -> Balance:
    corrections = Corrections(service.redis, service.keyring)
    return Balance(read_total(service, player).chips, corrections.total(player))


def ledger_lines(
    service: Service, player: str, limit: int, after: Listing | None = None
) -> list[LedgerLine]:
    """Newest first, from just past `after`. A table stands at the time it was made."""
    book = account_book(service, player)
    places = [*map(Listing.from_cursor, book.order_before(after and after.cursor, limit))]
    stored = book.read(*(place.table for place in places))[1]
    shares = ((place, Share(*s)) for place, s in zip(places, stored, strict=True) if s)
    lines = [LedgerLine(place, share.chips, place.table, share) for place, share in shares]
    for each in Corrections(service.redis, service.keyring).of(player):
        # Its number in the log stands in for a table's id, so that one cursor serves both.
        place = Listing(each.at, f"{each.seq:020x}")
        if after is None or place < after:
            lines.append(LedgerLine(place, each.chips, each.table, reason=each.reason))
    return sorted(lines, key=lambda line: line.place, reverse=True)[:limit]
