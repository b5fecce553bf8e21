"""The parts that this feature needs."""

from dataclasses import dataclass

from zole_service.features.lobby.invitations import Invitations
from zole_service.features.messages.notices import Notices
from zole_service.features.players.blocks import Blocks
from zole_service.features.players.records import Players
from zole_service.features.tables.env import TablesEnv
from zole_service.features.tables.repository import Tables
from zole_service.features.tables.shares import Shares
from zole_service.features.tables.views import Views
from zole_service.hooks import Hooks
from zole_service.live.feeds import Feeds


@dataclass(frozen=True)
class InvitationsEnv:
    invitations: Invitations
    notices: Notices
    blocks: Blocks
    players: Players
    tables: Tables
    shares: Shares
    views: Views
    hooks: Hooks


@dataclass(frozen=True)
class LobbyEnv(TablesEnv):
    inviting: InvitationsEnv
    feeds: Feeds
