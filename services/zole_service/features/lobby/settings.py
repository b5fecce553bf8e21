"""How long quick match waits for a player who has gone quiet, and the limit on invitations."""

from dataclasses import dataclass

from zole_service.http.settings import rate
from zole_service.settings import Section, setting


@dataclass(frozen=True, kw_only=True)
class LobbySettings(Section):
    queue_seconds: int = setting(
        120, "How long quick match keeps a player with no request and no open stream.", least=60
    )
    invitations_per_hour: int = rate(120, "Invitations that one player sends.")
