"""The parts that this feature needs."""

from dataclasses import dataclass

from zole_service.features.invitations.env import InvitationsEnv
from zole_service.features.tables.env import TablesEnv
from zole_service.live.feeds import Feeds


@dataclass(frozen=True)
class LobbyEnv(TablesEnv):
    inviting: InvitationsEnv
    feeds: Feeds
