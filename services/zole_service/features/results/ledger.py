"""A player's chips: the balance, and the lines that add up to it."""

from typing import NamedTuple

from zole.instants import Instant
from zole.terms import Reason
from zole_service.eventstore.envelope import digest
from zole_service.eventstore.index import Listing
from zole_service.features.ledger.events import TransferKind
from zole_service.features.ledger.state import Wallet
from zole_service.features.results.accounts import Share, account_book, read_total
from zole_service.features.results.corrections import Corrections
from zole_service.features.results.env import ResultsEnv
from zole_service.http.callers import PlayerId


class LedgerLine(NamedTuple):
    """A staked table's result so far, with its `share`, or a transfer such as a deposit."""

    place: Listing
    chips: int
    table: str | None
    share: Share | None = None
    reason: Reason | None = None
    kind: TransferKind = "correction"  # If it has no share.

    @property
    def at(self) -> Instant:
        return self.place.at


def balance(env: ResultsEnv, player: PlayerId) -> Wallet:
    read_total(env, player)  # It refuses a damaged account, whose ledger would not add up to this.
    return env.bookkeeper.follow_log(player)


def ledger_lines(
    env: ResultsEnv, player: PlayerId, limit: int, after: Listing | None = None
) -> list[LedgerLine]:
    """Newest first, from just past `after`. A table stands at the time it was made."""
    book = account_book(env, player)
    places = [*map(Listing.from_cursor, book.order_before(after and after.cursor, limit))]
    stored = book.read(*(place.id for place in places))[1]
    shares = ((place, Share(*s)) for place, s in zip(places, stored, strict=True) if s)
    lines = [LedgerLine(place, share.chips, place.id, share) for place, share in shares]
    for each in Corrections(env.log).of(player):
        # Its number in the log stands in for a table's id, so that one cursor serves both.
        place = Listing(each.at, f"{each.seq:020x}")
        if after is None or place < after:
            lines.append(LedgerLine(place, each.chips, each.table, reason=each.reason))
    for at, moved in env.bookkeeper.follow_log(player).made_transfers():
        place = Listing(at, digest(moved.key)[:20])
        if moved.kind != "correction" and (after is None or place < after):
            lines.append(
                LedgerLine(place, moved.chips, moved.table, None, moved.reason, moved.kind)
            )
    return sorted(lines, key=lambda line: line.place, reverse=True)[:limit]
