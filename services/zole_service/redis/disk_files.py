"""Having Redis write its files afresh. Until then they keep values that have been replaced."""

import time
from typing import Any

import structlog
from redis import ResponseError

from zole_service.redis.protocol import Client

_BUSY = ("aof_rewrite_in_progress", "aof_rewrite_scheduled", "rdb_bgsave_in_progress")
_CURE = "Send it BGREWRITEAOF, and BGSAVE if it keeps a dump. Its files may hold live cards."

_log = structlog.get_logger()


def rewrite_files(client: Client) -> None:
    """Rewrite each primary's files, and wait for that. The log names what is left to do."""
    for server in client.primaries():
        try:
            if server.info().get("aof_enabled"):
                _run(server, "BGREWRITEAOF", "aof_last_bgrewrite_status")
            if any(server.config_get("save").values()):
                _run(server, "BGSAVE", "rdb_last_bgsave_status")
            if server.info().get("connected_slaves"):
                _log.warning("redis_files_not_rewritten", server="each replica", cure=_CURE)
        except ResponseError as error:  # An ACL or a hosted Redis may forbid these commands.
            _log.warning("redis_files_not_rewritten", error=str(error), cure=_CURE)


def _run(server: Any, command: str, status: str) -> None:
    _wait_until_idle(server)  # A rewrite that is under way started from the old values.
    while True:
        try:
            server.execute_command(command)
            break
        except ResponseError as error:
            if "in progress" not in str(error) and "is active" not in str(error):
                raise
            _wait_until_idle(server)  # Another process got in first.
    if _wait_until_idle(server).get(status) != "ok":
        raise ResponseError(f"{command} failed")


def _wait_until_idle(server: Any) -> dict[str, Any]:
    while True:
        info: dict[str, Any] = server.info()
        if not any(map(info.get, _BUSY)):
            return info
        time.sleep(0.05)
