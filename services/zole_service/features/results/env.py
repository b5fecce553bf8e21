"""The parts that this feature needs."""

from dataclasses import dataclass

from zole_service.eventstore.keyring import Keyring
from zole_service.eventstore.outbox import Outbox
from zole_service.features.ledger.repository import Accounts
from zole_service.features.players.lookup import PlayerLookup
from zole_service.features.results.privacy import Privacy
from zole_service.features.tables.repository import Tables
from zole_service.features.tables.shares import Shares
from zole_service.features.tables.views import Views
from zole_service.redis.protocol import Client


@dataclass(frozen=True)
class ResultsEnv:
    redis: Client
    keyring: Keyring
    tables: Tables
    views: Views
    lookup: PlayerLookup
    outbox: Outbox
    shares: Shares
    privacy: Privacy
    accounts: Accounts
