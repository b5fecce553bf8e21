"""The rake: a transfer from a winner's wallet to the house, once their table has closed.

It follows from what the table's account has paid the wallet. Whenever that changes, as by a
reversal or by reconciling a restore, settling the wallet posts the difference.
"""

from collections.abc import Iterable, Iterator

from zole.rake import Rake
from zole_service.features.ledger.deciding import Make
from zole_service.features.ledger.repository import Accounts
from zole_service.features.ledger.transfers import RAKE, Transfer, table_account, wallet_of


def rake_due(rake: Rake, paid: Iterable[Transfer]) -> int:
    """`paid` are a table's transfers with one wallet, as the table's account sees them.

    Reversals lower the rake with the win, and never raise it above that of the score sheet.
    """
    won = reversed_chips = 0
    for transfer in paid:
        if transfer.kind == "reversal":
            reversed_chips -= transfer.chips
        else:
            won -= transfer.chips
    return rake.of(won + min(0, reversed_chips))


def paid_to(accounts: Accounts, player: str, table_id: str) -> list[Transfer]:
    return [each.transfer for each in accounts.posted(table_account(table_id), wallet_of(player))]


def rake_owed(
    accounts: Accounts, player: str, table_id: str, rake: Rake, paid: Iterable[Transfer]
) -> Iterator[Make]:
    """The wallet's step that takes what is still due, or gives back what no longer is."""
    earlier = accounts.rake_paid(player, table_id)
    if chips := -rake_due(rake, paid) - sum(each.chips for each in earlier):
        reference = f"{table_id}/{len(earlier) + 1}"
        yield Make(Transfer("rake", chips, RAKE, reference, table_id), force=True)
