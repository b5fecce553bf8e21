"""Ids, shards, and the names of keys.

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


def new_id_in(shard: int) -> str:
    first_byte = shard + SHARDS * secrets.randbelow(256 // SHARDS)
    return f"{first_byte:02x}{new_id()[2:]}"


def shard_of(id: str) -> int:
    return int(id[:2], 16) % SHARDS


def in_shard(shard: int | str, name: str) -> str:
    return f"zole:{{{shard}}}:{name}"


def key_of(id: str, name: str) -> str:
    """A key of one aggregate, on its shard."""
    return in_shard(shard_of(id), f"{name}:{id}")
