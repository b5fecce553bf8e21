"""Sending a table's webhooks in order. What fails stays owed, and the clock brings it back."""

import structlog

from zole.instants import parse_instant
from zole_service.eventstore.followers import StreamPosition
from zole_service.eventstore.schedule import ScheduledTask
from zole_service.features.tables.repository import Loaded
from zole_service.features.webhooks.env import WebhooksEnv
from zole_service.features.webhooks.metrics import WEBHOOKS
from zole_service.features.webhooks.notices import Notice, is_too_old, notice_of
from zole_service.features.webhooks.receiver import post

_EVENTS_A_JOB = 2_000
_log = structlog.get_logger()


def send_webhooks(env: WebhooksEnv, task: ScheduledTask) -> int | None:
    if not env.settings.webhook_url:
        return task.seq
    if until := env.holds.paused_until():
        env.schedule.release([task], until)
        return None
    position = StreamPosition(env.redis, task)
    with position.alone() as is_alone:
        if not is_alone:
            return None
        loaded = env.tables.load(task.id)
        if (reached := _send_from(env, loaded, position)) is not None:
            position.save(
                reached, is_over=reached == loaded.head.seq and loaded.table.status == "closed"
            )
        return reached


def _send_from(env: WebhooksEnv, loaded: Loaded, position: StreamPosition) -> int | None:
    """The last event that is dealt with, or None if a webhook failed."""
    after = min(position.read(), loaded.head.seq)
    until = min(after + _EVENTS_A_JOB, loaded.head.seq)
    for record in env.tables.streams.records(loaded.id, until, after):
        if (notice := notice_of(record, loaded)) is None:
            continue
        if is_too_old(record, loaded):
            _log.warning("webhook_given_up", id=notice.id, type=notice.body["type"])
            WEBHOOKS.labels("given_up").inc()
            position.save(record.seq)
            continue
        if env.holds.holds(parse_instant(record.chained["at"])):
            return None
        if not deliver(env, notice):
            position.save(record.seq - 1)
            return None
        position.save(record.seq)
    return until


def deliver(env: WebhooksEnv, notice: Notice) -> bool:
    began, outcome = env.now(), post(env, notice)
    WEBHOOKS.labels(outcome).inc()
    if outcome == "timed_out":
        env.holds.rest(began)
    if outcome == "delivered":
        env.holds.end_rest()
    return outcome == "delivered"
