"""Making score sheets and players' totals again, from the histories alone and while play goes on.

Nothing is deleted first. Each is worked out aside, and takes the old one's place in one step.
"""

from collections import defaultdict
from collections.abc import Collection

from zole_service.eventstore.errors import UNREADABLE
from zole_service.features.results import player_totals, sheets
from zole_service.features.results.env import ResultsEnv
from zole_service.features.results.sealed_hash import DamagedResultsError, players_with_totals
from zole_service.features.tables.ids import TableId
from zole_service.http.callers import PlayerId
from zole_service.lifecycle import OnProgress, Rebuilt
from zole_service.retries import retry


def rebuild_results(env: ResultsEnv, report: Rebuilt, progress: OnProgress) -> None:
    tables_of, table_ids = defaultdict(list), list(env.tables.ids())
    for done, table_id in enumerate(table_ids, start=1):
        try:
            position = sheets.rewrite(env, table_id)
        except UNREADABLE as error:
            report.damaged[table_id] = str(error)
        else:
            for player in map(PlayerId, filter(None, position.players)):
                tables_of[player].append(table_id)
        progress("sheets", done, len(table_ids))
    players = sorted(tables_of.keys() | set(players_with_totals(env.redis)))
    report.counts["accounts"] = 0
    for done, player in enumerate(players, start=1):
        report.counts["accounts"] += _rebuild_totals(env, player, tables_of[player], report.damaged)
        progress("accounts", done, len(players))


def _rebuild_totals(
    env: ResultsEnv,
    player: PlayerId,
    table_ids: list[TableId],
    damaged: Collection[str],
) -> bool:
    """Returns whether the player has any."""
    stored_hash = player_totals.totals_hash(env, player)
    positions = ((table_id, sheets.stored_position(env, table_id)) for table_id in table_ids)
    rebuilt = (
        (t, player_totals.share_of(position, player)) for t, position in positions if position
    )
    final = {table_id: share for table_id, share in rebuilt if share and share.is_final}

    def attempt() -> bool | None:
        # The revision comes before the sheets, as in projecting, so no share is ever set back.
        revision, shares = stored_hash.revision(), dict(final)
        for table_id in (
            {*table_ids, *map(TableId, stored_hash.fields())} - {player_totals.TOTAL} - final.keys()
        ):
            if share := _share(env, player, table_id, table_id in damaged):
                shares[table_id] = share
        return bool(shares) if player_totals.replace(env, player, revision, shares) else None

    return retry(attempt, "account")


def _share(
    env: ResultsEnv, player: PlayerId, table_id: TableId, damaged: bool
) -> player_totals.Share | None:
    if damaged:
        # What was posted while the history was sound is the best that is known of it.
        try:
            return player_totals.read_one(env, player, table_id).share
        except DamagedResultsError:
            return None
    if env.tables.load_if_any(table_id) is None:
        return None
    return player_totals.share_of(sheets.update_sheet(env, table_id), player)
