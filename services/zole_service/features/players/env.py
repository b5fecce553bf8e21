"""The parts that this feature needs."""

from dataclasses import dataclass

from zole_service.features.operators.log import OperatorLog
from zole_service.features.players.blocks import Blocks
from zole_service.features.players.devices import Devices
from zole_service.features.players.lookup import PlayerLookup
from zole_service.features.players.records import Players
from zole_service.features.players.repository import Credentials
from zole_service.features.players.settings import PlayerSettings
from zole_service.hooks import Hooks
from zole_service.redis.now import Now
from zole_service.redis.protocol import Client


@dataclass(frozen=True)
class PlayersEnv:
    settings: PlayerSettings
    redis: Client
    players: Players
    devices: Devices
    credentials: Credentials
    log: OperatorLog
    hooks: Hooks
    now: Now


@dataclass(frozen=True)
class BlocksEnv:
    blocks: Blocks
    players: Players
    lookup: PlayerLookup
