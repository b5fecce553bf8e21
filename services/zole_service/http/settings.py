"""Settings of the HTTP layer: who gets in, and the limits that make it safe to expose."""

from dataclasses import dataclass

from zole_service.settings import Section, setting


def rate(default: int, purpose: str) -> int:
    return setting(default, purpose, least=1, most=10_000_000)


@dataclass(frozen=True, kw_only=True)
class HttpSettings(Section):
    rate_limits: bool = setting(True, "Whether to limit requests. Turn it off for load tests.")
    requests_per_minute: int = rate(6_000, "For one player, or one address without a token.")
    address_requests_per_minute: int = rate(30_000, "For all the players at one address.")
    bad_tokens_per_minute: int = rate(600, "Refused tokens from one address.")
    exports_per_minute: int = rate(120, "Exports and verifications for one player or address.")
    work_per_minute: int = setting(
        200_000, "Events that the costly requests of one player or address may read.", least=1_000
    )
    client_timeout_seconds: float = setting(
        30.0, "How long a client may take to send a body, or leave an answer unread.", least=1
    )
    trusted_proxies: int = setting(
        0, "How many proxies stand in front, each adding to X-Forwarded-For.", least=0, most=10
    )
    cors_origins: str | None = setting(
        None, "The origins whose pages may call the API, separated by commas, or * for any."
    )
    guests: bool = setting(True, "Whether anyone may get a token by giving a name.")
    request_log: bool = setting(True, "Whether to log every request, or only those that fail.")
