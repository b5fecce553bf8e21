"""The limit on chat."""

from dataclasses import dataclass

from zole_service.http.settings import rate
from zole_service.settings import Section


@dataclass(frozen=True, kw_only=True)
class ChatSettings(Section):
    messages_per_minute: int = rate(20, "Chat messages from one player, at all tables together.")
