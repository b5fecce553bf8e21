"""Giving turns their time back after an outage, so that nobody loses a turn to one."""

import threading
from functools import partial

import redis
import structlog

from zole.commands import GiveTimeBack
from zole.terms import SERVICE
from zole_service.features.tables.aggregate import CommandRequest
from zole_service.features.tables.env import TurnsEnv
from zole_service.features.tables.ids import TableId
from zole_service.features.tables.metrics import TURNS_EXTENDED
from zole_service.features.tables.repository import Loaded
from zole_service.monitoring.heartbeats import Outage

_log = structlog.get_logger()


def give_time_back(env: TurnsEnv, table_id: TableId, outages: list[Outage]) -> Loaded:
    """The table, after each outage in turn. The engine gives no part of one back twice."""
    loaded = env.tables.load(table_id)
    for outage in outages:
        before = loaded.head
        loaded = env.tables.change(table_id, partial(_request, outage))
        turn = loaded.table.turn
        if loaded.head != before and turn and turn.running_since == outage.until:
            TURNS_EXTENDED.inc()
    return loaded


def settle_outages(env: TurnsEnv, stop: threading.Event) -> None:
    """Extend every running turn now, so that players see their new deadlines.

    Fairness does not rest on this: a timeout that gets there first does the same for its table.
    """
    if (latest := env.heartbeats.unsettled_outage()) is None:
        return
    finished = True
    for table_id in env.schedule.ids_with("timeout"):
        if stop.is_set():
            return
        try:
            finished &= _settle(env, TableId(table_id), latest)
        except redis.RedisError:
            raise
        except Exception:  # noqa: BLE001  One damaged table must not cost the others their time.
            _log.exception("time_not_given_back", table=table_id)
    if finished:
        env.heartbeats.settle(latest)


def _settle(env: TurnsEnv, table_id: TableId, latest: Outage) -> bool:
    """False if the table's own node has a clock by which the outage has not ended yet."""
    loaded = env.tables.load(table_id)
    if (turn := loaded.table.turn) and turn.deadline and turn.running_since < latest.until:
        give_time_back(env, table_id, env.heartbeats.uptime(turn.running_since).outages)
    return latest.until <= loaded.now


def _request(outage: Outage, loaded: Loaded) -> CommandRequest | None:
    turn = loaded.table.turn
    # Skipping one would forfeit it, but a later one cannot have ended either.
    if turn is None or outage.until > loaded.now:
        return None
    return CommandRequest(GiveTimeBack(*outage), SERVICE)
