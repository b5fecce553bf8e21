"""Checking the webhooks' settings at start, and owing a webhook for a player's notices."""

from zole_service.features.messages.notices import NOTICE_SENT, feed_of
from zole_service.features.webhooks.env import WebhooksEnv
from zole_service.features.webhooks.receiver import check_webhook_settings
from zole_service.features.webhooks.tasks import webhook
from zole_service.http.callers import PlayerId
from zole_service.lifecycle import CHECK_SETTINGS

check = CHECK_SETTINGS(check_webhook_settings)


@NOTICE_SENT
def owe_a_webhook(env: WebhooksEnv, player: PlayerId) -> None:
    if env.settings.webhook_url and env.settings.webhook_notices:
        latest = env.notices.feeds.head(feed_of(player)).seq
        env.schedule.wake(webhook.name, {player: latest}, env.now())
