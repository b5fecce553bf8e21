"""Format 2 posted a player's notices in a task of its own, `push`, and followed every turn."""

from itertools import chain

from zole_service.eventstore.subscriptions import EVERYONE
from zole_service.features.messages.notices import feed_of
from zole_service.features.tables.listings import every
from zole_service.features.webhooks.env import WebhooksEnv
from zole_service.features.webhooks.tasks import POSITION_SECONDS, position_key, webhook
from zole_service.http.callers import PlayerId
from zole_service.redis import layout
from zole_service.store_format import MIGRATION


@MIGRATION
def post_notices_in_the_webhook_job(env: WebhooksEnv) -> None:
    for key in env.redis.scan_iter(layout.in_shard("*", "push-position:*"), 1_000):
        if position := env.redis.get(key):
            env.redis.set(position_key(key[-20:].decode()), position, ex=POSITION_SECONDS)
        env.redis.delete(key)
    for player in set(env.schedule.ids_with("push")):
        latest = env.notices.feeds.head(feed_of(PlayerId(player))).seq
        env.schedule.wake(webhook.name, {player: latest}, env.now())
        env.schedule.drop(player, "push")


@MIGRATION
def subscribe_to_tables_with_webhooks(env: WebhooksEnv) -> None:
    for _, id in chain(*(env.tables.index.walk(every(status)) for status in ("playing", "paused"))):
        if env.redis.exists(position_key(id)) or env.schedule.is_pending(id, webhook.name):
            env.tables.subscriptions.add([id], EVERYONE)
