"""Bringing every wallet into step with the tables and the log. A wallet is only ever added to."""

from functools import partial

from zole_service.eventstore.errors import UNREADABLE
from zole_service.features.ledger import balances
from zole_service.features.ledger.deciding import FollowTable
from zole_service.features.ledger.env import WalletEnv
from zole_service.features.ledger.state import Wallet
from zole_service.features.operators.log import DamagedLogError, OperatorLog, players_paid_by
from zole_service.http.callers import PlayerId
from zole_service.lifecycle import OnProgress, Rebuilt


def rebuild_wallets(env: WalletEnv, report: Rebuilt, progress: OnProgress) -> None:
    """What a table paid stands if it cannot be read, or if the register has named it."""
    named = set(report.damaged)
    sound = (id for id in env.tables.ids() if id not in named)
    for done, loaded in enumerate(env.tables.load_readable(sound)):
        try:
            env.bookkeeper.post_results(loaded)
        except UNREADABLE as error:
            report.damaged.setdefault(getattr(error, "id", loaded.id), str(error))
        progress("postings", done, 0)
    for player in {*env.wallets.players(), *players_in_log(env.log)}:
        try:
            wallet = env.wallets.update(player, partial(_undo_lost_tables, env, named))
            if named.isdisjoint(wallet.stakes):
                env.bookkeeper.catch_up(player)
            else:
                env.bookkeeper.follow_log(player)
        except (*UNREADABLE, DamagedLogError) as error:
            report.damaged.setdefault(player, str(error))
    for key in env.tables.client.scan_iter(balances.KEYS, 1_000):
        env.tables.client.unlink(key)  # A follower notes them again.


def players_in_log(log: OperatorLog) -> set[PlayerId]:
    """Those with a correction or a reversal, as far as the log can be read."""
    players: set[PlayerId] = set()
    try:
        for entry in log.entries():
            players.update(players_paid_by(entry))
    except DamagedLogError:
        pass  # The log's own rebuild and check report it.
    return players


def _undo_lost_tables(env: WalletEnv, named: set[str], wallet: Wallet) -> list[FollowTable]:
    """A backup that was taken during play can have a wallet, and lack a table that paid into it."""
    stream_of, exists = env.tables.streams.keys.stream, env.tables.client.exists
    lost = (table for table in (*wallet.stakes, *wallet.settled) if not exists(stream_of(table)))
    return [FollowTable(table, 0, 0, closed=True) for table in lost if table not in named]
