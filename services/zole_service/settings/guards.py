"""Limits that make the API safe to expose."""

from dataclasses import dataclass

from zole_service.settings.declaring import setting


@dataclass(frozen=True, kw_only=True)
class GuardSettings:
    rate_limits: bool = setting(True, "Whether to limit requests. Turn it off for load tests.")
