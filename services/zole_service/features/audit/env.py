"""The parts that this feature needs."""

from dataclasses import dataclass

from zole_service.eventstore.keyring import Keyring
from zole_service.features.audit.imported_keys import ImportedKeys
from zole_service.features.audit.verdict_cache import VerdictCache
from zole_service.features.ledger.repository import Accounts
from zole_service.features.operators.log import OperatorLog
from zole_service.features.players.records import Players
from zole_service.features.register.proofs import Proofs
from zole_service.features.tables.repository import Tables
from zole_service.features.tables.shares import Shares
from zole_service.features.tables.views import Views
from zole_service.hooks import Hooks
from zole_service.parts import Parts


@dataclass(frozen=True)
class AuditEnv:
    keyring: Keyring
    imported_keys: ImportedKeys
    tables: Tables
    views: Views
    players: Players
    log: OperatorLog
    hooks: Hooks
    verdicts: VerdictCache
    parts: Parts
    shares: Shares
    proofs: Proofs
    accounts: Accounts
