"""The limits and freezes that the service has confirmed, and the check that none was passed.

It sums each wallet's transfers itself, and uses none of the totals that the wallet decides by.
"""

from collections import Counter
from datetime import UTC, datetime

from zole_service.features.ledger import events as e

LOSS_LIMIT, DEPOSIT_LIMIT = 450, 1500  # A month.
_FROM_PLAY = {"fee", "refund", "prize", "rake", "recovered"}


class Promises:
    def __init__(self):
        self.limited = set()  # They set both limits before their first chip.
        self.excluded = set()
        self.frozen = {}  # By player, an object that stands for this one freeze.
        self.decisions = 0  # It rises as each freeze or unfreeze begins, and as it ends.

    def check(self, accounts):
        for player in self.limited:
            lost, deposited, at_tables = Counter(), Counter(), Counter()
            for commit in accounts.streams.commits(player, accounts.streams.last_seq(player)):
                month = datetime.fromtimestamp(commit.head.at / 1000, UTC).strftime("%Y-%m")
                for _, event in commit.events():
                    if isinstance(event, e.TableTotalled):
                        lost[month] -= at_tables.pop(event.table, 0)
                    elif isinstance(event, e.TransferPosted):
                        kind, chips, _, _, table, *_ = transfer = event.transfer
                        if transfer.is_result:
                            at_tables[table] += chips
                        # A win that an operator takes back is no loss that a limit could prevent.
                        elif kind in _FROM_PLAY or (kind == "reversal" and chips > 0):
                            lost[month] -= chips
                        deposited[month] += chips * (kind == "deposit")
            assert max(lost.values(), default=0) <= LOSS_LIMIT, f"{player} has lost {lost}"
            assert max(deposited.values(), default=0) <= DEPOSIT_LIMIT, f"{player}: {deposited}"
