"""Scheduling a table's webhook job whenever it has news for its players."""

from zole_service.eventstore.envelope import Commit
from zole_service.eventstore.followers import Follower
from zole_service.features.messages.followers import NEWS_TYPES
from zole_service.features.tables.aggregate import TABLES
from zole_service.features.webhooks.env import WebhooksEnv
from zole_service.features.webhooks.tasks import webhook


def _schedule_jobs(env: WebhooksEnv, commits: list[Commit]) -> None:
    if env.settings.webhook_url:
        env.schedule.wake(webhook.name, {each.id: each.head.seq for each in commits}, env.now())


WEBHOOKS = Follower("webhooks", {TABLES: NEWS_TYPES}, _schedule_jobs, reads_imports=False)
