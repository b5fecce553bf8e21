"""The job that posts a table's or a player's webhooks, in order.

What fails stays owed, and the clock brings the job back.
"""

from collections.abc import Iterable

import structlog
from prometheus_client import Counter

from zole_service.eventstore.schedule import ScheduledTask
from zole_service.features.webhooks.env import WebhooksEnv
from zole_service.features.webhooks.messages import WebhookMessage, notice_messages, table_messages
from zole_service.features.webhooks.receiver import AT_ONCE, post
from zole_service.http.callers import PlayerId
from zole_service.jobs.tasks import task
from zole_service.metrics import REGISTRY
from zole_service.redis import layout
from zole_service.redis.locks import locked

WEBHOOKS = Counter("zole_webhooks", "Attempts to post a webhook.", ["outcome"], registry=REGISTRY)
for _outcome in ("delivered", "refused", "gone", "unreachable", "timed_out", "given_up"):
    WEBHOOKS.labels(_outcome)
_GIVE_UP_AFTER_MS = 24 * 3600 * 1000
_EVENTS_A_JOB = 2_000
_LOCK_SECONDS = 30
POSITION_SECONDS = 2 * 24 * 3600  # Longer than any webhook is tried for.

_log = structlog.get_logger()


def position_key(id: str) -> str:
    """Holds the `seq` up to which a table's events, or a player's notices, have been posted."""
    return layout.key_of(id, "webhook-position")


@task("webhooks", "id", enabled=lambda settings: bool(settings.webhook_url), threads=AT_ONCE)
def webhook(env: WebhooksEnv, owed: ScheduledTask) -> None:
    if not env.settings.webhook_url:
        env.schedule.caught_up(owed.id, owed.name, owed.seq, env.now())
    elif until := env.pauses.paused_until():
        env.schedule.release([owed], until)
    else:
        # A slow job can outlast its lease, and the next one must not overtake it.
        with locked(env.redis, layout.key_of(owed.id, "webhook-lock"), _LOCK_SECONDS) as is_alone:
            if is_alone and (reached := _post_owed(env, owed)) is not None:
                env.schedule.caught_up(owed.id, owed.name, reached, env.now())


def _post_owed(env: WebhooksEnv, owed: ScheduledTask) -> int | None:
    """Returns the `seq` up to which nothing is owed any more, or None if a webhook must wait."""
    key = position_key(owed.id)
    position = int(env.redis.get(key) or 0)
    if (loaded := env.tables.load_if_any(owed.id)) is None:
        after = max(position, env.now() - _GIVE_UP_AFTER_MS)
        notices = notice_messages(env.notices, PlayerId(owed.id), after)
        is_done = not env.settings.webhook_notices or _post_all(env, notices, key, POSITION_SECONDS)
        return owed.seq if is_done else None
    last = loaded.head.seq
    after = min(position, last)
    until = min(after + _EVENTS_A_JOB, last)
    if not _post_all(env, table_messages(env.tables, loaded, after, until), key, None):
        return None
    is_over = until == last and loaded.table.status == "closed"
    env.redis.set(key, until, ex=POSITION_SECONDS if is_over else None)
    # A history that lost its tail can end before the task's `seq`.
    return max(last, owed.seq) if until == last else until


def _post_all(
    env: WebhooksEnv, messages: Iterable[WebhookMessage], key: str, keep_seconds: int | None
) -> bool:
    for message in messages:
        if env.now() - message.at > _GIVE_UP_AFTER_MS:
            _log.warning("webhook_given_up", id=message.id, type=message.type)
            WEBHOOKS.labels("given_up").inc()
        elif env.pauses.delays(message.at) or not _deliver(env, message):
            return False
        env.redis.set(key, message.seq, ex=keep_seconds)
    return True


def _deliver(env: WebhooksEnv, message: WebhookMessage) -> bool:
    began, outcome = env.now(), post(env, message)
    WEBHOOKS.labels(outcome).inc()
    if outcome == "timed_out":
        env.pauses.rest(began)
    if outcome == "delivered":
        env.pauses.end_rest()
    return outcome == "delivered"
