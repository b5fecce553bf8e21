"""The metrics of tables."""

from prometheus_client import Counter

from zole_service.metrics import REGISTRY

MOVES = Counter("zole_moves", "Moves stored, by who made them.", ["by"], registry=REGISTRY)
for _by in ("player", "bot", "timeout", "away"):
    MOVES.labels(_by)
