"""Having Redis write its files afresh. Until then they keep values that have been replaced."""

import time
from typing import Any

import structlog
from redis import RedisError, ResponseError

from zole_service.redis.connection import connect_replica
from zole_service.redis.durability import listed_replicas
from zole_service.redis.protocol import Client
from zole_service.settings import StoreSettings

_BUSY = ("aof_rewrite_in_progress", "aof_rewrite_scheduled", "rdb_bgsave_in_progress")
_CURE = "Send it BGREWRITEAOF, and BGSAVE if it keeps a dump. Its files may hold live cards."
_POLL_SECONDS = 0.05

_log = structlog.get_logger()


def rewrite_files(client: Client, settings: StoreSettings) -> None:
    """Rewrite the files of each primary and replica, and wait. The log names what is left to do."""
    for primary in client.primaries():
        info = primary.info()
        try:
            _rewrite(primary)
        except ResponseError as error:  # An ACL or a hosted Redis may forbid these commands.
            _log.warning("redis_files_not_rewritten", error=str(error), cure=_CURE)
        for host, port in ((each["ip"], each["port"]) for each in listed_replicas(info)):
            try:
                with connect_replica(settings, host, port) as replica:
                    _wait_until_in_step(replica, info["master_repl_offset"])
                    _rewrite(replica)
            except RedisError as error:  # A hosted Redis may also keep its replicas out of reach.
                where = f"{host}:{port}"
                _log.warning(
                    "redis_files_not_rewritten", replica=where, error=str(error), cure=_CURE
                )


def _wait_until_in_step(replica: Any, offset: int) -> None:
    while (info := replica.info())["master_repl_offset"] < offset:
        if info.get("master_link_status") != "up":
            raise ResponseError("It is not in step with its primary")
        time.sleep(_POLL_SECONDS)


def _rewrite(server: Any) -> None:
    if server.info().get("aof_enabled"):
        _run(server, "BGREWRITEAOF", "aof_last_bgrewrite_status")
    if any(server.config_get("save").values()):
        _run(server, "BGSAVE", "rdb_last_bgsave_status")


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
        time.sleep(_POLL_SECONDS)
