"""The limit on invitations."""

from dataclasses import dataclass

from zole_service.http.settings import rate
from zole_service.settings import Section


@dataclass(frozen=True, kw_only=True)
class InvitationSettings(Section):
    invitations_per_hour: int = rate(120, "Invitations that one player sends.")
