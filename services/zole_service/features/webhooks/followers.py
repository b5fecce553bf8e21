"""Sending a table's webhooks whenever a turn starts, play resumes or the table closes."""

from zole_service.eventstore.followers import StreamFollower
from zole_service.features.tables.aggregate import TABLES
from zole_service.features.webhooks.connections import AT_ONCE
from zole_service.features.webhooks.sending import send_webhooks

FOLLOWER = StreamFollower(
    "webhook",
    TABLES,
    frozenset({"turn_started", "table_resumed", "table_closed"}),
    send_webhooks,
    "webhooks",
    enabled=lambda settings: bool(settings.webhook_url),
    reads_imports=False,
    threads=AT_ONCE,
)
