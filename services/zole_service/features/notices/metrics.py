"""The metrics of notices."""

from prometheus_client import Counter

from zole_service.metrics import REGISTRY

NOTICES = Counter("zole_notices", "Notices sent to players.", ["type"], registry=REGISTRY)
