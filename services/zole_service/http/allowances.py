"""The rate limits' buckets, which all API processes share. One key each, so any cluster will do."""

from zole.instants import Instant
from zole_service.redis.connection import Client
from zole_service.redis.scripts import Scripts

_lua = Scripts(__file__)


def take_allowance(
    client: Client, bucket: str, now: Instant, size: int, period_ms: int, wanted: int
) -> tuple[int, int]:
    """How many requests were granted and, if none, the milliseconds until there will be one."""
    key = f"zole:rate:{bucket}"
    granted, wait_ms = _lua.run(
        client, "allowance", [key], now, size, period_ms, wanted, replicated=False
    )
    return granted, wait_ms
