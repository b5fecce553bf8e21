"""The parts that this feature needs."""

from dataclasses import dataclass

from zole_service.features.blocks.store import Blocks
from zole_service.features.players.lookup import PlayerLookup
from zole_service.features.players.records import Players


@dataclass(frozen=True)
class BlocksEnv:
    blocks: Blocks
    players: Players
    lookup: PlayerLookup
