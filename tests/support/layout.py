"""The names of the keys that tests look at or tamper with."""

from zole_service.eventstore.keys import schedule_keys as schedule
from zole_service.features.operators.acts import LOG_ID
from zole_service.features.operators.repository import LOG
from zole_service.features.players.records import player_key as player
from zole_service.features.tables.aggregate import TABLES
from zole_service.redis.layout import (
    DUE_CHANNEL,
    SHARDS,
    STORE,
    in_shard,
    is_id,
    key_of,
    new_id,
    new_id_in,
    shard_of,
)

__all__ = [
    "DUE_CHANNEL",
    "SHARDS",
    "STORE",
    "in_shard",
    "is_id",
    "key_of",
    "new_id",
    "new_id_in",
    "player",
    "schedule",
    "shard_of",
]

stream, snapshot, index = TABLES.keys.stream, TABLES.keys.snapshot, TABLES.keys.index
requests, table_channel = TABLES.keys.requests, TABLES.keys.stream
operator_log, operator_log_tags = LOG.keys.stream(LOG_ID), LOG.keys.tags(LOG_ID)
