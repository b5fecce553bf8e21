"""When webhooks are held back: the receiver asked for a pause, said that it is gone, or hangs."""

from zole.instants import Instant
from zole_service.eventstore.keyring import Keyring
from zole_service.features.webhooks.settings import WebhookSettings
from zole_service.redis.now import Now
from zole_service.redis.protocol import Client

REST_MS = 5_000
LONGEST_PAUSE_MS = 3600 * 1000
_PAUSED_UNTIL = "zole:webhooks:paused-until"
_GONE = "zole:webhooks:gone"
_RESTING = "zole:webhooks:resting"


class Pauses:
    """The reasons not to post just now. They are in Redis, so they bind every worker."""

    def __init__(
        self, client: Client, keyring: Keyring, settings: WebhookSettings, now: Now
    ) -> None:
        self._client, self._now = client, now
        self._url = keyring.mac("webhook-url", (settings.webhook_url or "").encode())

    def pause(self, ms: int) -> None:
        if (ms := min(ms, LONGEST_PAUSE_MS)) > 0:
            until = max(self._now() + ms, self.paused_until() or 0)
            self._client.set(_PAUSED_UNTIL, until, px=2 * LONGEST_PAUSE_MS)

    def paused_until(self) -> Instant | None:
        until = int(self._client.get(_PAUSED_UNTIL) or 0)
        return until if until > self._now() else None

    def stop(self) -> None:
        """Until `resume`, or until the URL is another."""
        self._client.set(_GONE, self._url)

    def resume(self) -> bool:
        return bool(self._client.delete(_GONE) + self._client.delete(_PAUSED_UNTIL))

    def rest(self, began: Instant) -> None:
        """A post that `began` then has timed out. Older webhooks wait, so that a backlog drains."""
        self._client.set(_RESTING, f"{began} {self._now() + REST_MS}", px=10 * REST_MS)

    def end_rest(self) -> None:
        self._client.delete(_RESTING)

    def delays(self, event_at: Instant) -> bool:
        began, until = map(int, (self._client.get(_RESTING) or b"0 0").split())
        is_resting = event_at <= began and self._now() < until
        return is_resting or self._client.get(_GONE) == self._url
