"""Checking the webhooks' settings at start, and owing a webhook for a player's notices."""

from zole_service.features.notices.extension_points import NOTICE_SENT
from zole_service.features.notices.sending import feed_of
from zole_service.features.webhooks.receiver import check_webhook_settings
from zole_service.features.webhooks.tasks import PushEnv, push, pushes_notices
from zole_service.http.callers import PlayerId
from zole_service.lifecycle import CHECK_SETTINGS

check = CHECK_SETTINGS(check_webhook_settings)


@NOTICE_SENT
def owe_a_push(env: PushEnv, player: PlayerId) -> None:
    if pushes_notices(env.settings):
        env.schedule.wake(player, push.name, env.feeds.head(feed_of(player)).seq, env.now())
