"""Limits that make the API safe to expose."""

from dataclasses import dataclass

from zole_service.settings.declaring import setting


def _rate(default: int, purpose: str) -> int:
    return setting(default, purpose, least=1, most=10_000_000)


@dataclass(frozen=True, kw_only=True)
class GuardSettings:
    rate_limits: bool = setting(True, "Whether to limit requests. Turn it off for load tests.")
    requests_per_minute: int = _rate(6_000, "For one player, or one address without a token.")
    address_requests_per_minute: int = _rate(30_000, "For all the players at one address.")
    bad_tokens_per_minute: int = _rate(600, "Refused tokens from one address.")
    guests_per_hour: int = _rate(2_000, "New guests from one address.")
    tables_per_hour: int = _rate(1_000, "Tables that one player creates or asks to be matched to.")
    exports_per_minute: int = _rate(120, "Exports and verifications for one player or address.")
    trusted_proxies: int = setting(
        0, "How many proxies stand in front, each adding to X-Forwarded-For.", least=0, most=10
    )
    cors_origins: str | None = setting(
        None, "The origins whose pages may call the API, separated by commas, or * for any."
    )
