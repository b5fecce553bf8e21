"""The parts that this feature needs."""

from dataclasses import dataclass

from zole_service.eventstore.outbox import Outbox
from zole_service.features.ledger.balances import BookedBalances
from zole_service.features.ledger.bookkeeper import Bookkeeper
from zole_service.features.ledger.cashier import Cashier
from zole_service.features.ledger.repository import Accounts
from zole_service.features.ledger.statements import Statements
from zole_service.features.ledger.table_results import TableResults
from zole_service.features.messages.notices import Notices
from zole_service.features.operators.log import OperatorLog
from zole_service.features.players.lookup import PlayerLookup
from zole_service.features.tables.repository import Tables
from zole_service.hooks import Hooks


@dataclass(frozen=True)
class LedgerEnv:
    accounts: Accounts
    bookkeeper: Bookkeeper
    cashier: Cashier
    table_results: TableResults
    statements: Statements
    balances: BookedBalances
    tables: Tables
    lookup: PlayerLookup
    log: OperatorLog
    outbox: Outbox
    hooks: Hooks
    notices: Notices
