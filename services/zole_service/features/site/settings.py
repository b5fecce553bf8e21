"""Who may read the metrics."""

from dataclasses import dataclass

from zole_service.settings import Section, setting


@dataclass(frozen=True, kw_only=True)
class HealthSettings(Section):
    metrics_token: str | None = setting(
        None, "A token that may read /metrics and nothing else. Operators always may."
    )
