"""Where the stored projections disagree with the streams. It only reads, and play may go on."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from zole_service.app import Service
from zole_service.eventstore.derived import results_are_due
from zole_service.eventstore.repository import Loaded
from zole_service.features.ratings.rating import as_rated, replay
from zole_service.features.ratings.store import RatedTable, Rating, Ratings, stored_form
from zole_service.features.results import accounts, sheets
from zole_service.features.results.books import DamagedResultsError, account_holders
from zole_service.features.results.score_sheet import Line
from zole_service.features.tables.repository import UNREADABLE, load_existing, load_if_any

_FORGED = "fails authentication"


class Disagreement(NamedTuple):
    projection: Literal["score_sheet", "account", "rating"]
    detail: str
    table: str | None = None
    player: str | None = None


def disagreements(service: Service) -> Iterator[Disagreement]:
    """Results that a job is still due to project are late, not wrong, and are not listed."""
    rated, owed = {}, set()
    for table_id in sorted(service.streams.table_ids()):
        try:
            if (loaded := load_if_any(service, table_id)) is None:
                continue
            settled = not results_are_due(service.redis, table_id)
            yield from _check_table(service, loaded, settled)
        except UNREADABLE as error:
            yield Disagreement("score_sheet", f"cannot be checked: {error}", table_id)
            continue
        if table := as_rated(loaded):
            rated[table.place] = table
            if settled:
                owed.add(table.place)
    for player in sorted(set(account_holders(service.redis))):
        yield from _check_account(service, player)
    yield from _check_ratings(service, rated, owed)


def _check_table(service: Service, loaded: Loaded, settled: bool) -> Iterator[Disagreement]:
    """If `settled`, every result up to `loaded` must have been posted."""
    posted = {}
    for player in (seat.player for seat in loaded.table.seats if seat.player is not None):
        try:
            posted[player] = accounts.read_account(service, player, loaded.id).share
        except DamagedResultsError:
            continue  # The check of the whole account reports it.
    try:
        sheet = sheets.sheet_book(service, loaded.id).read_all()[0]
    except DamagedResultsError:
        sheet = {}
        yield Disagreement("score_sheet", _FORGED, loaded.id)
    stored = (
        sheets.Position.from_stored(sheet[sheets.POSITION]) if sheets.POSITION in sheet else None
    )

    # Loaded again, since what was just read may be ahead of the first load.
    latest, position = service.tables.load(loaded.id), sheets.Position()
    position.describe(latest.table)
    lines: list[Line] = []
    right_sheet, right_shares, owed = stored is None, set(), {}
    for commit in service.streams.commits(loaded.id, latest.head.seq):
        lines += position.read(commit)
        if stored is not None and stored.head == position.head:
            kept = [sheet.get(str(number)) for number in range(len(lines))]
            kept_lines = [line and sheets.line_from_stored(line) for line in kept]
            right_sheet = stored == position and kept_lines == lines
        if position.tally.counted_to >= commit.first_seq:
            for player, share in posted.items():
                true = accounts.share_of(position, player)
                if true == share:
                    right_shares.add(player)
                if true is not None and commit.head.seq <= loaded.head.seq:
                    owed[player] = true
    if not right_sheet:
        yield Disagreement("score_sheet", "differs from the table's events", loaded.id)

    for player, share in posted.items():
        true = owed.get(player)
        wrong = share is not None and player not in right_shares
        if wrong or (settled and true is not None and (share is None or share.seq < true.seq)):
            detail = f"has {_amount(share)} for this table, but its events give {_amount(true)}"
            yield Disagreement("account", detail, loaded.id, player)


def _amount(share: accounts.Share | None) -> str:
    return "nothing" if share is None else f"{share.chips} chips as of event {share.seq}"


def _check_account(service: Service, player: str) -> Iterator[Disagreement]:
    try:
        fields, order = accounts.account_book(service, player).read_all()
    except DamagedResultsError:
        yield Disagreement("account", _FORGED, player=player)
        return
    total = accounts.total_from_stored(fields.pop(accounts.TOTAL, None))
    shares = {table_id: accounts.Share(*stored) for table_id, stored in fields.items()}
    if total != (true := accounts.sum_of(shares.values())):
        detail = f"its total ({total.chips} chips) is not the sum of its tables ({true.chips})"
        yield Disagreement("account", detail, player=player)
    if order != accounts.ledger_order(shares):
        yield Disagreement("account", "its ledger does not list its staked tables", player=player)
    seated = {t.id for t in load_existing(service, shares) if t.table.seat_of(player) is not None}
    for table_id in sorted(shares.keys() - seated):
        detail = f"has {_amount(shares[table_id])}, but no sound history seats the player there"
        yield Disagreement("account", detail, table_id, player)


def _check_ratings(
    service: Service, rated: dict[str, RatedTable], owed: set[str]
) -> Iterator[Disagreement]:
    stored, board, order = Ratings(service.redis).read_all()
    newer = load_existing(service, (_table_at(place) for place in order if place not in rated))
    rated = rated | {table.place: table for loaded in newer if (table := as_rated(loaded))}
    for place in sorted(owed - set(order)):
        yield Disagreement("rating", "this table has not been rated", _table_at(place))
    for place in sorted(set(order) - rated.keys()):
        yield Disagreement("rating", "this table was rated, but must not be", _table_at(place))

    true: dict[str, Rating] = {}
    replay((rated[place] for place in order if place in rated), true)
    for player in sorted(true.keys() | stored.keys() | board.keys()):
        rating = true.get(player)
        if (stored.get(player), board.get(player)) != (
            rating and stored_form(rating),
            rating and rating.ordinal,
        ):
            yield Disagreement("rating", "differs from what the rated tables give", player=player)


def _table_at(place: str) -> str:
    return place.rpartition("|")[2]
