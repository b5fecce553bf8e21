"""The metrics of wallets."""

from prometheus_client import Counter

from zole_service.metrics import REGISTRY

REFUSALS = Counter(
    "zole_insufficient_chips", "Requests refused for lack of chips.", registry=REGISTRY
)
