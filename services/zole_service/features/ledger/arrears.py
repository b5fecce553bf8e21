"""Catching up on the ledger follower's work, where its outbox entries may have been lost.

A rebuild moves no chip, so it hands the arrears to the follower. A restore pays them itself.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from zole_service.eventstore.envelope import History
from zole_service.eventstore.errors import UNREADABLE
from zole_service.features.ledger.env import LedgerEnv
from zole_service.features.ledger.followers import LEDGER
from zole_service.features.ledger.transfers import history_id, id_in, player_of, table_account


def queue_arrears(env: LedgerEnv) -> None:
    tables = (History(env.tables.kind, id) for id in _tables_in_arrears(env))
    accounts = (History(env.accounts.kind, history_id(x)) for x in _accounts_in_arrears(env))
    env.outbox.set_aside(LEDGER.name, dict.fromkeys([*tables, *accounts], 0), failed=False)


def pay_arrears(env: LedgerEnv) -> None:
    """It also ends every reservation, since no request is under way in a restored store."""
    for loaded in env.tables.load_readable(env.tables.ids()):
        with suppress(*UNREADABLE):
            env.table_results.post(loaded)
    for name, _ in env.accounts.all():
        with suppress(*UNREADABLE):
            if player := player_of(name):
                env.bookkeeper.settle_wallet(player)
            elif id_in(name, "tournament"):
                env.bookkeeper.post_history(name)
    for name in _accounts_in_arrears(env):  # Last, since settling a wallet can make a transfer.
        with suppress(*UNREADABLE):
            env.bookkeeper.deliver_all(name)


def _tables_in_arrears(env: LedgerEnv) -> Iterator[str]:
    """Those with a result that is not posted, or with chips held for a seat that is given up."""
    for loaded in env.tables.load_readable(env.tables.ids()):
        if not loaded.table.rules.stake:
            continue
        account = table_account(loaded.id)
        seated = () if loaded.table.status == "closed" else loaded.players
        with suppress(*UNREADABLE):
            payments = env.table_results.payments(loaded, env.accounts.named(account).cause)
            is_unpaid = loaded.table.is_for_chips and any(any(each.chips) for each in payments)
            if is_unpaid or set(env.accounts.open_with(account)).difference(seated):
                yield loaded.id


def _accounts_in_arrears(env: LedgerEnv) -> list[str]:
    """Those that have made more transfers to some account than that one has received."""
    undelivered: Counter[tuple[str, str]] = Counter()
    for name, _ in env.accounts.all():
        with suppress(*UNREADABLE):
            for posted in env.accounts.posted(name):
                if posted.is_first:
                    undelivered[name, posted.transfer.account] += 1
                else:
                    undelivered[posted.transfer.account, name] -= 1
    return sorted({maker for maker, _ in +undelivered})
