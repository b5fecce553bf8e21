"""The metrics of tables, the turn clock and the bots."""

from prometheus_client import Counter, Histogram

from zole_service.metrics import REGISTRY, SECONDS

MOVES = Counter("zole_moves", "Moves stored, by who made them.", ["by"], registry=REGISTRY)
for _by in ("player", "bot", "timeout", "away"):
    MOVES.labels(_by)


TIMEOUT_LATENESS = Histogram(
    "zole_timeout_lateness_seconds",
    "Time from a deadline to its timeout.",
    buckets=SECONDS,
    registry=REGISTRY,
)
TURNS_EXTENDED = Counter(
    "zole_turns_extended", "Turns given time back after an outage.", registry=REGISTRY
)
BOT_FALLBACKS = Counter(
    "zole_bot_fallbacks", "Moves for which a stronger bot fell back to easy.", registry=REGISTRY
)
