"""The parts that this feature needs."""

from dataclasses import dataclass

from zole_service.features.blocks.store import Blocks
from zole_service.features.chat.store import Messages
from zole_service.features.players.records import Players
from zole_service.features.tables.chat_modes import ChatModes
from zole_service.features.tables.repository import Tables
from zole_service.live.subscription import Live


@dataclass(frozen=True)
class ChatEnv:
    messages: Messages
    modes: ChatModes
    tables: Tables
    players: Players
    blocks: Blocks
    live: Live
