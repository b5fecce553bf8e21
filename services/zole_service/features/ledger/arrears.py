"""Finding the histories whose chips the ledger's follower has not moved yet. It only reads."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from zole_service.eventstore.envelope import History
from zole_service.eventstore.errors import UNREADABLE
from zole_service.features.ledger.env import LedgerEnv
from zole_service.features.ledger.transfers import history_id, table_account


def tables_in_arrears(env: LedgerEnv) -> Iterator[History]:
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
                yield History(env.tables.kind, loaded.id)


def accounts_in_arrears(env: LedgerEnv) -> set[History]:
    """Those that have made more transfers to some account than that one has received."""
    undelivered: Counter[tuple[str, str]] = Counter()
    for name, _ in env.accounts.all():
        with suppress(*UNREADABLE):
            for posted in env.accounts.posted(name):
                if posted.is_first:
                    undelivered[name, posted.transfer.account] += 1
                else:
                    undelivered[posted.transfer.account, name] -= 1
    return {History(env.accounts.kind, history_id(maker)) for maker, _ in +undelivered}
