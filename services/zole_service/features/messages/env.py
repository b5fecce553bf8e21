"""The parts that notices and chat need."""

from dataclasses import dataclass

from zole_service.features.messages.chat import Messages
from zole_service.features.messages.notices import Notices
from zole_service.features.messages.turns import TurnNotices
from zole_service.features.players.blocks import Blocks
from zole_service.features.players.records import Players
from zole_service.features.tables.chat_modes import ChatModes
from zole_service.features.tables.repository import Tables
from zole_service.features.tables.views import Views
from zole_service.live.subscription import Live
from zole_service.live.tickets import Tickets


@dataclass(frozen=True)
class NoticesEnv:
    live: Live
    tickets: Tickets
    notices: Notices
    turns: TurnNotices
    views: Views


@dataclass(frozen=True)
class ChatEnv:
    messages: Messages
    modes: ChatModes
    tables: Tables
    players: Players
    blocks: Blocks
    live: Live
