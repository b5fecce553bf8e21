"""Where webhooks go, and what signs them."""

from dataclasses import dataclass

from zole_service.settings import Section, setting, several


@dataclass(frozen=True, kw_only=True)
class WebhookSettings(Section):
    webhook_url: str | None = setting(None, "Where to post webhooks. Without it, none are sent.")
    webhook_secret: str | None = several(
        "Signs webhooks: whsec_, then base64, or a list with commas. See `zole webhooks secret`."
    )
    webhook_notices: bool = setting(False, "Whether to post players' notices as webhooks too.")
