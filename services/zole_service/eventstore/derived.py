"""Writing again what appends derive from streams: snapshots, the index and due times."""

from collections import defaultdict
from collections.abc import Collection
from typing import get_args

import orjson

from zole_service.eventstore.effects import index_members
from zole_service.eventstore.keyring import Keyring
from zole_service.eventstore.repository import Loaded
from zole_service.eventstore.schedule import Feed, Task, duties_of, member
from zole_service.eventstore.snapshots import Snapshot, pack_snapshot
from zole_service.redis import layout
from zole_service.redis.connection import Client
from zole_service.redis.scripts import Scripts

_lua = Scripts(__file__)

_TASKS_OF_STATE = [
    task for tasks in get_args(Task) for task in get_args(tasks) if task not in get_args(Feed)
]


def index_by_table(client: Client, shard: int) -> dict[str, set[bytes]]:
    members: dict[str, set[bytes]] = defaultdict(set)
    for name, _ in client.zscan_iter(layout.index(shard), count=2_000):
        members[name.rpartition(b"|")[2].decode(errors="replace")].add(name)
    return members


def unlist(client: Client, shard: int, members: Collection[bytes]) -> None:
    if members:
        client.zrem(layout.index(shard), *members)


def rederive(client: Client, keyring: Keyring, loaded: Loaded, listed: Collection[bytes]) -> bool:
    """False if the table has moved on. `listed` is what the index had of it before the load."""
    table_id, table, head, _ = loaded
    members, duties = index_members(table_id, table), duties_of(table)
    plan = {
        "list": sorted(members),
        "unlist": sorted({name.decode(errors="replace") for name in listed} - members),
        "set": [(member(table_id, task), str(d.at), str(d.mark)) for task, d in duties.items()],
        "clear": [member(table_id, task) for task in _TASKS_OF_STATE if task not in duties],
    }
    waiting = table.status == "waiting"
    state = b"" if waiting else pack_snapshot(table_id, Snapshot(table, head), keyring)
    shard = layout.shard_of(table_id)
    keys = layout.stream(table_id), layout.snapshot(table_id), layout.index(shard)
    arguments = head.seq, bytes.fromhex(head.hash), state, orjson.dumps(plan)
    return bool(_lua.run(client, "rederive", (*keys, *layout.duties(shard)[:3]), *arguments))


def results_are_due(client: Client, table_id: str) -> bool:
    """Whether a job has still to project some of the table's results."""
    due = layout.duties(layout.shard_of(table_id))[0]
    return client.zscore(due, member(table_id, "results")) is not None
