"""Posting results and transfers' other sides, telling players, and enforcing limits."""

from zole.instants import format_instant
from zole_service.eventstore.envelope import Commit
from zole_service.eventstore.followers import Follower
from zole_service.features.ledger.env import LedgerEnv
from zole_service.features.ledger.events import TransferPosted
from zole_service.features.ledger.repository import ACCOUNTS
from zole_service.features.ledger.stopping import stop_forbidden_play
from zole_service.features.ledger.table_results import PAYING
from zole_service.features.ledger.transfers import table_account
from zole_service.features.messages import notice_types
from zole_service.features.messages.notices import Addressed, Notices
from zole_service.features.tables.aggregate import TABLES
from zole_service.http.callers import PlayerId

_FREEING = frozenset({"seat_vacated", "bot_seated", "table_closed"})


def _post(env: LedgerEnv, commits: list[Commit]) -> None:
    at_tables = [commit for commit in commits if commit.format is TABLES.events]
    for table_id in dict.fromkeys(commit.id for commit in at_tables):
        if (loaded := env.tables.load_if_any(table_id)) is None or not loaded.table.rules.stake:
            continue
        env.table_results.post(loaded)
        if any(c.id == table_id and not _FREEING.isdisjoint(c.types) for c in at_tables):
            account = table_account(table_id)
            paid = loaded.players if loaded.table.is_for_chips else ()
            for player in sorted({*paid, *env.accounts.open_with(account)}):
                env.bookkeeper.settle(player, account)
    env.bookkeeper.deliver(commit for commit in commits if commit.format is ACCOUNTS.events)
    env.balances.keep_up()


LEDGER = Follower("ledger", {TABLES: PAYING | _FREEING, ACCOUNTS: {"transfer_posted"}}, _post)


def _tell_players(notices: Notices, commits: list[Commit]) -> None:
    news = []
    for commit in commits:
        posted: TransferPosted
        for seq, posted in commit.events({"transfer_posted"}):
            kind, chips, table = posted.transfer.kind, posted.transfer.chips, posted.transfer.table
            if posted.owner is None and chips and kind != "carried_over" and not posted.made_at:
                notice = notice_types.ChipsMoved(table, chips, kind)
                news.append(Addressed(PlayerId(commit.id), notice, f"{commit.head.hash} {seq}"))
    notices.send_all(news)


CHIP_NOTICES = Follower("chip-notices", {ACCOUNTS: {"transfer_posted"}}, _tell_players)


def _enforce(env: LedgerEnv, commits: list[Commit]) -> None:
    for commit in commits:
        player = PlayerId(commit.id)
        for _, event in commit.events({"limits_set"}):
            if event.limits.excluded_until > commit.head.at:
                until = format_instant(event.limits.excluded_until)
                notice = notice_types.SanctionImposed(None, "exclusion", None, until)
                env.notices.send(player, notice, until)
        stop_forbidden_play(env, player)


LIMITS = Follower("limits", {ACCOUNTS: {"limits_set", "wallet_frozen"}}, _enforce)
