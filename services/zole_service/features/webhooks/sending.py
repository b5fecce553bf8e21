"""Sending a table's webhooks in order. What fails stays owed, and the clock brings it back."""

import structlog

from zole_service.app import Service
from zole_service.eventstore.repository import Loaded
from zole_service.features.webhooks.notices import is_too_old, notice_of
from zole_service.features.webhooks.progress import WebhookProgress
from zole_service.features.webhooks.receiver import post
from zole_service.metrics import WEBHOOKS

_EVENTS_A_JOB = 2_000
# After a timeout, jobs return at once for this long, so that the queue empties instead of growing.
REST_MS = 5_000
_log = structlog.get_logger()


def send_webhooks(service: Service, table_id: str, mark: int) -> None:
    if not service.settings.webhook_url:
        service.duties.finish_feed(table_id, "webhook", mark, service.now())
        return
    progress = WebhookProgress(service.redis, table_id)
    if progress.is_resting(service.now()):
        return
    with progress.alone() as is_alone:
        if not is_alone:
            return
        loaded = service.tables.load(table_id)
        if (reached := _send_from(service, loaded, progress)) is not None:
            is_over = reached == loaded.head.seq and loaded.table.status == "closed"
            progress.save(reached, is_over=is_over)
    if reached is not None:
        service.duties.finish_feed(table_id, "webhook", reached, service.now())


def _send_from(service: Service, loaded: Loaded, progress: WebhookProgress) -> int | None:
    """The last event that is dealt with, or None if a webhook failed."""
    after = min(progress.position(), loaded.head.seq)
    until = min(after + _EVENTS_A_JOB, loaded.head.seq)
    for record in service.streams.records(loaded.id, until, after):
        if (notice := notice_of(record, loaded)) is None:
            continue
        if is_too_old(record, loaded):
            _log.warning("webhook_given_up", id=notice.id, type=notice.body["type"])
            WEBHOOKS.labels("given_up").inc()
            progress.save(record.seq)
            continue
        outcome = post(service, notice)
        WEBHOOKS.labels(outcome).inc()
        if outcome == "timed_out":
            progress.rest(service.now(), REST_MS)
        if outcome != "delivered":
            progress.save(record.seq - 1)
            return None
        progress.save(record.seq)
    return until
