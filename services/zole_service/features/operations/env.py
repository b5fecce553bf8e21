"""The parts that this feature needs."""

from dataclasses import dataclass

from zole_service.eventstore.keyring import Keyring
from zole_service.eventstore.schedule import Schedule
from zole_service.features.ledger.bookkeeper import Bookkeeper
from zole_service.features.ledger.cashier import Cashier
from zole_service.features.ledger.env import LedgerEnv
from zole_service.features.ledger.table_results import TableResults
from zole_service.features.messages.chat import Messages
from zole_service.features.operations.report_store import Reports
from zole_service.features.operators.log import OperatorLog
from zole_service.features.operators.settings import HouseSettings
from zole_service.features.players.lookup import PlayerLookup
from zole_service.features.players.records import Players
from zole_service.features.register.register import Register
from zole_service.features.tables.env import MovesEnv
from zole_service.features.tables.repository import Tables
from zole_service.features.tables.views import Views
from zole_service.hooks import Hooks
from zole_service.redis.now import Now


@dataclass(frozen=True)
class OperationsEnv:
    settings: HouseSettings
    keyring: Keyring
    tables: Tables
    views: Views
    players: Players
    lookup: PlayerLookup
    log: OperatorLog
    moves: MovesEnv
    bookkeeper: Bookkeeper
    cashier: Cashier
    ledger: LedgerEnv
    schedule: Schedule
    table_results: TableResults
    hooks: Hooks
    register: Register
    reports: Reports
    messages: Messages
    now: Now
