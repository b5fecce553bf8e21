"""The limit on reports."""

from dataclasses import dataclass

from zole_service.http.settings import rate
from zole_service.settings import Section


@dataclass(frozen=True, kw_only=True)
class ModerationSettings(Section):
    reports_per_hour: int = rate(20, "Reports that one player makes about others.")
