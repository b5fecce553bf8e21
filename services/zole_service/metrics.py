"""What each process counts. Its pulse adds the counts up in Redis, where /metrics reads them.

Every label has a small, fixed set of values: never an id, a path or anything that a caller wrote.
"""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram

REGISTRY = CollectorRegistry()

_SECONDS = (0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60)

MOVES = Counter("zole_moves", "Moves stored, by who made them.", ["by"], registry=REGISTRY)
REQUESTS = Counter(
    "zole_requests", "HTTP requests answered.", ["operation", "status"], registry=REGISTRY
)
REQUEST_SECONDS = Histogram(
    "zole_request_seconds",
    "Time until an answer began.",
    ["operation"],
    buckets=_SECONDS,
    registry=REGISTRY,
)
TIMEOUT_LATENESS = Histogram(
    "zole_timeout_lateness_seconds",
    "Time from a deadline to its timeout.",
    buckets=_SECONDS,
    registry=REGISTRY,
)
JOBS = Counter("zole_jobs", "Jobs run.", ["task", "outcome"], registry=REGISTRY)
TURNS_EXTENDED = Counter(
    "zole_turns_extended", "Turns given time back after an outage.", registry=REGISTRY
)
OPEN_STREAMS = Gauge("zole_open_streams", "Event streams that are open.", registry=REGISTRY)
WEBHOOKS = Counter("zole_webhooks", "Attempts to post a webhook.", ["outcome"], registry=REGISTRY)
BOT_FALLBACKS = Counter(
    "zole_bot_fallbacks", "Moves for which a stronger bot fell back to easy.", registry=REGISTRY
)
