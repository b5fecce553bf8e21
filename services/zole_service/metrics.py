"""The registry of metrics. Each process adds its counts up in Redis, where /metrics reads them.

Every label has a small, fixed set of values: never an id, a path or anything that a caller wrote.
"""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram

REGISTRY = CollectorRegistry()

SECONDS = (0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60)

REQUESTS = Counter(
    "zole_requests", "HTTP requests answered.", ["operation", "status"], registry=REGISTRY
)
REQUEST_SECONDS = Histogram(
    "zole_request_seconds",
    "Time until an answer began.",
    ["operation"],
    buckets=SECONDS,
    registry=REGISTRY,
)
JOBS = Counter("zole_jobs", "Jobs run.", ["task", "outcome"], registry=REGISTRY)
FOLLOWED_COMMITS = Counter(
    "zole_follower_commits", "Commits given to a follower.", ["follower"], registry=REGISTRY
)
OPEN_STREAMS = Gauge("zole_open_streams", "Event streams that are open.", registry=REGISTRY)
