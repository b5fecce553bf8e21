"""The parts that this feature needs."""

from dataclasses import dataclass

from zole_service.eventstore.keyring import Keyring
from zole_service.eventstore.schedule import Schedule
from zole_service.features.messages.notices import Notices
from zole_service.features.tables.repository import Tables
from zole_service.features.webhooks.pauses import Pauses
from zole_service.features.webhooks.settings import WebhookSettings
from zole_service.redis.now import Now
from zole_service.redis.protocol import Client


@dataclass(frozen=True)
class WebhooksEnv:
    settings: WebhookSettings
    redis: Client
    keyring: Keyring
    tables: Tables
    now: Now
    pauses: Pauses
    schedule: Schedule
    notices: Notices
