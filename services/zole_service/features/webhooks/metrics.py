"""The metrics of webhooks."""

from prometheus_client import Counter

from zole_service.metrics import REGISTRY

WEBHOOKS = Counter("zole_webhooks", "Attempts to post a webhook.", ["outcome"], registry=REGISTRY)
