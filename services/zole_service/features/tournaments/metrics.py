"""The metrics of tournaments."""

from prometheus_client import Counter

from zole_service.metrics import REGISTRY

ROUNDS = Counter("zole_tournament_rounds", "Tournament rounds started.", registry=REGISTRY)
WRITTEN_OFF = Counter(
    "zole_tournament_tables_written_off",
    "Tournament tables that could not be read, and so scored nothing.",
    registry=REGISTRY,
)
