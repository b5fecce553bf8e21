"""Streams, long polls and webhooks."""

from dataclasses import dataclass

from zole_service.settings.declaring import setting


@dataclass(frozen=True, kw_only=True)
class LiveSettings:
    webhook_url: str | None = setting(None, "Where to post webhooks. Without it, none are sent.")
