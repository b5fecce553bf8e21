"""Taking chips out of play once their player's wallet no longer covers them."""

from contextlib import suppress

from zole.terms import Actor
from zole_service.eventstore.errors import UNREADABLE
from zole_service.features.ledger.extension_points import RECALL_FEES
from zole_service.features.operations.env import InterventionsEnv
from zole_service.features.operations.justification import Justification
from zole_service.features.operations.tables import close_if_open
from zole_service.features.tables.ids import TableId
from zole_service.features.tables.leaving import leave_if_waiting
from zole_service.http.callers import PlayerId


def recall_chips(
    env: InterventionsEnv, operator: Actor, player: PlayerId, why: Justification
) -> None:
    """After a chargeback: close an overdrawn player's tables, before they can lose on purpose."""
    if not env.bookkeeper.is_overdrawn(player):
        return
    for recall_fees in env.hooks.of(RECALL_FEES):
        recall_fees(player)
    for table_id in map(TableId, env.bookkeeper.accounts.wallet(player).seats):
        with suppress(*UNREADABLE):
            if player in leave_if_waiting(env.tables, table_id, player).players:
                close_if_open(env, operator, table_id, why)
    env.bookkeeper.settle_wallet(player)
