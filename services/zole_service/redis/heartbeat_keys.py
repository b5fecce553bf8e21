"""The keys of what the service knows about itself. None holds anything about a game."""

PULSE = "zole:{pulse}:api"
OUTAGES = "zole:{pulse}:outages"
ALIVE = "zole:{pulse}:alive"
FOLLOWING_WORKERS = "zole:{pulse}:shard-workers"
SHARD_OWNERS = "zole:{pulse}:shard-owners"
TOTALS = "zole:{metrics}:totals"
GAUGES = "zole:{metrics}:gauges"
