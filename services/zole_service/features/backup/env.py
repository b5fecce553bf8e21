"""The parts that this feature needs."""

from dataclasses import dataclass

from zole_service.eventstore.archive_files import ArchiveFiles
from zole_service.eventstore.keyring import Keyring
from zole_service.feature_list import Features
from zole_service.features.operators.log import OperatorLog
from zole_service.features.operators.settings import OperatorSettings
from zole_service.redis.now import Now
from zole_service.redis.protocol import Client


@dataclass(frozen=True)
class BackupEnv:
    settings: OperatorSettings
    redis: Client
    keyring: Keyring
    features: Features
    log: OperatorLog
    archive: ArchiveFiles
    now: Now
