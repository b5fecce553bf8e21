"""The metrics of moderation."""

from prometheus_client import Counter

from zole_service.metrics import REGISTRY

REPORTS = Counter("zole_reports", "Reports that players have made.", registry=REGISTRY)
