"""The parts that this feature's routes need."""

from dataclasses import dataclass

from zole_service.eventstore.keyring import Keyring
from zole_service.features.register.proofs import Proofs
from zole_service.features.register.register import Register
from zole_service.features.tables.shares import Shares
from zole_service.live.subscription import Live


@dataclass(frozen=True)
class RegisterEnv:
    register: Register
    proofs: Proofs
    keyring: Keyring
    live: Live
    shares: Shares
