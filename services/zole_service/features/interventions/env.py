"""The parts that this feature needs."""

from dataclasses import dataclass

from zole_service.eventstore.keyring import Keyring
from zole_service.features.house.settings import HouseSettings
from zole_service.features.ledger.bookkeeper import Bookkeeper
from zole_service.features.ledger.cashier import Cashier
from zole_service.features.ledger.table_results import TableResults
from zole_service.features.moves.env import MovesEnv
from zole_service.features.operators.log import OperatorLog
from zole_service.features.players.lookup import PlayerLookup
from zole_service.features.players.records import Players
from zole_service.features.register.register import Register
from zole_service.features.tables.repository import Tables
from zole_service.features.tables.views import Views
from zole_service.hooks import Hooks


@dataclass(frozen=True)
class InterventionsEnv:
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
    table_results: TableResults
    hooks: Hooks
    register: Register
