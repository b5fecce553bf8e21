"""Scheduling the webhook job for a table that has news, or a player who has a notice."""

from zole_service.eventstore.envelope import Commit
from zole_service.eventstore.followers import Follower
from zole_service.eventstore.subscriptions import EVERYONE
from zole_service.features.messages.followers import NEWS_TYPES
from zole_service.features.messages.notices import NOTICE_SENT, feed_of
from zole_service.features.tables.aggregate import TABLES
from zole_service.features.webhooks.env import WebhooksEnv
from zole_service.features.webhooks.tasks import webhook
from zole_service.http.callers import PlayerId


def _schedule_jobs(env: WebhooksEnv, commits: list[Commit]) -> None:
    if env.settings.webhook_url:
        closed = {each.id for each in commits if "table_closed" in each.types}
        env.tables.subscriptions.add({each.id for each in commits} - closed, EVERYONE)
        env.schedule.wake(webhook.name, {each.id: each.head.seq for each in commits}, env.now())


# By its deals, a table that started before webhooks were turned on is subscribed to as well.
_TYPES = NEWS_TYPES | {"deal_finished"}
WEBHOOKS = Follower("webhooks", {TABLES: _TYPES}, _schedule_jobs, reads_imports=False)


@NOTICE_SENT
def owe_a_webhook(env: WebhooksEnv, player: PlayerId) -> None:
    if env.settings.webhook_url and env.settings.webhook_notices:
        latest = env.notices.feeds.head(feed_of(player)).seq
        env.schedule.wake(webhook.name, {player: latest}, env.now())
