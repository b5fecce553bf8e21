"""Nobody loses a turn because the service was down."""

import threading
from functools import partial

import redis
import structlog

from zole import Actor
from zole.commands import GiveTimeBack
from zole_service.app import Service
from zole_service.eventstore.repository import Loaded, Order
from zole_service.logs import RedisTrouble
from zole_service.metrics import TURNS_EXTENDED
from zole_service.monitoring.heartbeats import Outage

_LOOK_SECONDS = 1
_log = structlog.get_logger()


def give_time_back(service: Service, table_id: str, outages: list[Outage]) -> Loaded:
    """The table, after each outage in turn. The engine gives no part of one back twice."""
    loaded = service.tables.load(table_id)
    for outage in outages:
        before = loaded.head
        loaded = service.tables.change(table_id, partial(_order, outage))
        turn = loaded.table.turn
        if loaded.head != before and turn and turn.running_since == outage.until:
            TURNS_EXTENDED.inc()
    return loaded


def settle_outages(service: Service, stop: threading.Event) -> None:
    """Extend every running turn now, so that players see their new deadlines.

    Fairness does not rest on this: a timeout that gets there first does the same for its table.
    """
    if (latest := service.pulse.unsettled_outage()) is None:
        return
    finished = True
    for table_id in service.duties.tables_owed("timeout"):
        if stop.is_set():
            return
        try:
            finished &= _settle(service, table_id, latest)
        except redis.RedisError:
            raise
        except Exception:  # noqa: BLE001  One damaged table must not cost the others their time.
            _log.exception("time_not_given_back", table=table_id)
    if finished:
        service.pulse.settle(latest)


def keep_settling(service: Service, stop: threading.Event) -> None:
    trouble = RedisTrouble()
    while not stop.wait(_LOOK_SECONDS):
        with trouble:
            settle_outages(service, stop)


def _settle(service: Service, table_id: str, latest: Outage) -> bool:
    """False if the table's own node has a clock by which the outage has not ended yet."""
    loaded = service.tables.load(table_id)
    if (turn := loaded.table.turn) and turn.deadline and turn.running_since < latest.until:
        give_time_back(service, table_id, service.pulse.uptime(turn.running_since).outages)
    return latest.until <= loaded.now


def _order(outage: Outage, loaded: Loaded) -> Order | None:
    turn = loaded.table.turn
    # Skipping one would forfeit it, but a later one cannot have ended either.
    if turn is None or outage.until > loaded.now:
        return None
    return Order(GiveTimeBack(*outage), Actor("service"))
