"""Where the stored projections disagree with the streams. It only reads, and play may go on."""

from collections.abc import Iterator

from zole_service.eventstore.errors import UNREADABLE
from zole_service.features.results import player_totals, sheets
from zole_service.features.results.env import ResultsEnv
from zole_service.features.results.followers import RESULTS
from zole_service.features.results.score_sheet import Line
from zole_service.features.results.sealed_hash import DamagedResultsError, players_with_totals
from zole_service.features.tables.ids import TableId
from zole_service.features.tables.repository import Loaded
from zole_service.http.callers import PlayerId
from zole_service.lifecycle import Disagreement
from zole_service.store_format import FORMAT, stored_format

_FORGED = "fails authentication"


def disagreements(env: ResultsEnv) -> Iterator[Disagreement]:
    """Results that the follower has yet to project are late, not wrong, and are not listed."""
    if stored_format(env.redis) < FORMAT:
        return  # They have another form until the store is migrated.

    for table_id in sorted(env.tables.ids()):
        try:
            if (loaded := env.tables.load_if_any(table_id)) is None:
                continue
            if any(_check_table(env, loaded, settled=True)):  # Only then is the outbox read.
                yield from _check_table(env, loaded, not env.outbox.owes(RESULTS, table_id))
        except UNREADABLE as error:
            yield Disagreement("score_sheet", f"cannot be checked: {error}", table_id)

    for player in sorted(set(players_with_totals(env.redis))):
        yield from _check_totals(env, player)


def _check_table(env: ResultsEnv, loaded: Loaded, settled: bool) -> Iterator[Disagreement]:
    """If `settled`, every result up to `loaded` must have been posted."""
    posted = {}
    for player in loaded.players:
        try:
            posted[player] = player_totals.read_one(env, player, loaded.id).share
        except DamagedResultsError:
            continue  # The check of all of the player's totals reports it.
    try:
        sheet = sheets.sheet_hash(env, loaded.id).read_all()
    except DamagedResultsError:
        sheet = {}
        yield Disagreement("score_sheet", _FORGED, loaded.id)
    stored = (
        sheets.Position.from_stored(sheet[sheets.POSITION]) if sheets.POSITION in sheet else None
    )

    # Loaded again, since what was just read may be ahead of the first load.
    latest, position = env.tables.load(loaded.id), sheets.Position()
    position.describe(latest.table)
    lines: list[Line] = []
    right_sheet, right_shares, owed = stored is None, set(), {}
    for commit in env.tables.streams.commits(loaded.id, latest.head.seq):
        lines += position.read(commit)
        if stored is not None and stored.head == position.head:
            kept = [sheet.get(str(number)) for number in range(len(lines))]
            kept_lines = [line and sheets.line_from_stored(line) for line in kept]
            right_sheet = stored == position and kept_lines == lines
        if position.tally.counted_to >= commit.first_seq:
            for player, share in posted.items():
                true = player_totals.share_of(position, player)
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


def _amount(share: player_totals.Share | None) -> str:
    return (
        "nothing"
        if share is None
        else f"{share.counts.get('points', 0)} points as of event {share.seq}"
    )


def _check_totals(env: ResultsEnv, player: PlayerId) -> Iterator[Disagreement]:
    try:
        fields = player_totals.totals_hash(env, player).read_all()
    except DamagedResultsError:
        yield Disagreement("account", _FORGED, player=player)
        return
    total = player_totals.total_from_stored(fields.pop(player_totals.TOTAL, None))
    shares = {
        TableId(table_id): player_totals.Share(*stored) for table_id, stored in fields.items()
    }
    if total != player_totals.sum_of(shares.values()):
        yield Disagreement("account", "its total is not the sum of its tables", player=player)
    seated = {t.id for t in env.tables.load_readable(shares) if t.table.seat_of(player) is not None}
    for table_id in sorted(shares.keys() - seated):
        detail = f"has {_amount(shares[table_id])}, but no sound history seats the player there"
        yield Disagreement("account", detail, table_id, player)
