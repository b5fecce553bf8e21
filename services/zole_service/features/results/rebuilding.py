"""Making again, from the streams alone and while play goes on, all that derives from them.

Nothing is deleted first. Each sheet, each account and the ratings as a whole are worked out aside,
and take the old one's place in one step.
"""

from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from zole_service.app import Service
from zole_service.eventstore import derived
from zole_service.eventstore.repository import Loaded
from zole_service.features.ratings.rating import as_rated, rated_before, rebuild_ratings
from zole_service.features.ratings.store import RatedTable
from zole_service.features.results import accounts, sheets
from zole_service.features.results.books import DamagedResultsError, account_holders
from zole_service.features.tables.repository import UNREADABLE, load_if_any
from zole_service.redis import layout

Stage: TypeAlias = Literal["tables", "accounts", "ratings"]
# Called with the stage, how much of it is done, and its size.
Progress: TypeAlias = Callable[[Stage, int, int], None]


@dataclass
class Rebuilt:
    """`damaged` has a finding for each table whose history is unsound or cannot be read."""

    tables: int = 0
    accounts: int = 0
    rated_tables: int = 0
    damaged: dict[str, str] = field(default_factory=dict)


def rebuild(service: Service, progress: Progress = lambda *_: None) -> Rebuilt:
    report = Rebuilt()
    tables_of, rated = _rebuild_tables(service, report, progress)

    players = sorted(tables_of.keys() | set(account_holders(service.redis)))
    for done, player in enumerate(players, start=1):
        report.accounts += _rebuild_account(service, player, tables_of[player], report.damaged)
        progress("accounts", done, len(players))

    # A mislaid archive file must not cost anyone their rating.
    rated += rated_before(service, report.damaged)
    progress("ratings", 0, len(rated))
    rebuild_ratings(service, rated)
    progress("ratings", len(rated), len(rated))
    report.rated_tables = len(rated)
    return report


def _rebuild_tables(
    service: Service, report: Rebuilt, progress: Progress
) -> tuple[dict[str, list[str]], list[RatedTable]]:
    """Returns each player's tables, and those that are rated."""
    found, done = set(service.streams.table_ids()), 0
    tables_of, rated = defaultdict(list), []
    for shard in range(layout.SHARDS):
        listed = derived.index_by_table(service.redis, shard)
        own = {table_id for table_id in found if layout.shard_of(table_id) == shard}
        for table_id in sorted(own | listed.keys()):
            try:
                loaded = _rebuild_table(service, shard, table_id, listed.get(table_id, ()))
            except UNREADABLE as error:
                report.damaged[table_id], loaded = str(error), None
            if loaded is not None:
                report.tables += 1
                for seat in loaded.table.seats:
                    if seat.player is not None and loaded.table.deals_started:
                        tables_of[seat.player].append(table_id)
                if table := as_rated(loaded):
                    rated.append(table)
            done += table_id in own
            progress("tables", done, len(found))
    return tables_of, rated


def _rebuild_table(
    service: Service, shard: int, table_id: str, listed: Collection[bytes]
) -> Loaded | None:
    while True:
        loaded = load_if_any(service, table_id)
        if loaded is None or layout.shard_of(table_id) != shard:
            derived.unlist(service.redis, shard, listed)
            return None
        if derived.rederive(service.redis, service.keyring, loaded, listed):
            sheets.rewrite(service, table_id)
            return loaded


def _rebuild_account(
    service: Service, player: str, table_ids: list[str], damaged: Collection[str]
) -> bool:
    """Returns whether the player has an account."""
    book = accounts.account_book(service, player)
    positions = ((table_id, sheets.stored_position(service, table_id)) for table_id in table_ids)
    rebuilt = ((t, accounts.share_of(position, player)) for t, position in positions if position)
    final = {table_id: share for table_id, share in rebuilt if share and share.is_final}
    while True:
        # The revision comes before the sheets, as in projecting, so no share is ever set back.
        revision, shares = book.revision(), dict(final)
        for table_id in {*table_ids, *book.fields()} - {accounts.TOTAL} - final.keys():
            if share := _share(service, player, table_id, table_id in damaged):
                shares[table_id] = share
        if accounts.replace(service, player, revision, shares):
            return bool(shares)


def _share(service: Service, player: str, table_id: str, damaged: bool) -> accounts.Share | None:
    if damaged:
        # What was posted while the history was sound is the best that is known of it.
        try:
            return accounts.read_account(service, player, table_id).share
        except DamagedResultsError:
            return None
    if load_if_any(service, table_id) is None:
        return None
    return accounts.share_of(sheets.write_up(service, table_id), player)
