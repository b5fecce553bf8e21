"""The metrics of webhooks."""

from prometheus_client import Counter

from zole_service.metrics import REGISTRY

WEBHOOKS = Counter("zole_webhooks", "Attempts to post a webhook.", ["outcome"], registry=REGISTRY)
for _outcome in ("delivered", "refused", "gone", "unreachable", "timed_out", "given_up"):
    WEBHOOKS.labels(_outcome)
