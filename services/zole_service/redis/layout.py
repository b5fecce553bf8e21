"""The names of keys and channels.

All that one append touches shares its shard's hash tag, so the same keys work on one server and
on Redis Cluster. The number of shards is part of the stored format.
"""

import re
import secrets

SHARDS = 32
STORE = "zole:store"
DUE_CHANNEL = "zole:due"

_ID = re.compile(r"[0-9a-f]{20}")


def new_id() -> str:
    return secrets.token_hex(10)


def is_id(text: str) -> bool:
    return _ID.fullmatch(text) is not None


def new_table_id(shard: int) -> str:
    first_byte = shard + SHARDS * secrets.randbelow(256 // SHARDS)
    return f"{first_byte:02x}{new_id()[2:]}"


def shard_of(table: str) -> int:
    return int(table[:2], 16) % SHARDS


def in_shard(shard: int, name: str) -> str:
    return f"zole:{{{shard}}}:{name}"


def of_table(table: str, name: str) -> str:
    return in_shard(shard_of(table), f"{name}:{table}")


def stream(table: str) -> str:
    return of_table(table, "events")


def snapshot(table: str) -> str:
    return of_table(table, "snapshot")


def requests(shard: int, scope: str) -> tuple[str, str]:
    """The hashes of recent idempotency keys: the one being filled, and the one before it."""
    return in_shard(shard, f"requests:{scope}"), in_shard(shard, f"older-requests:{scope}")


def duties(shard: int) -> tuple[str, str, str]:
    """Due times, marks and counts of attempts."""
    return in_shard(shard, "due"), in_shard(shard, "marks"), in_shard(shard, "attempts")


def index(shard: int) -> str:
    return in_shard(shard, "index")


def player(player_id: str) -> str:
    return f"zole:player:{{{player_id}}}"


def table_channel(table: str) -> str:
    """Each append publishes the table's new version here."""
    return f"zole:table:{table}"
