"""Where webhooks go, and what signs them."""

from dataclasses import dataclass

from zole_service.settings import Section, setting


@dataclass(frozen=True, kw_only=True)
class WebhookSettings(Section):
    webhook_url: str | None = setting(None, "Where to post webhooks. Without it, none are sent.")
    webhook_secret: str | None = setting(
        None, "Signs webhooks: whsec_, then base64. Without it, see `zole webhooks secret`."
    )
