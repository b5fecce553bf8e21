"""Storing a whole closed table at once: it is written aside, then given its name in one step."""

from collections.abc import Iterable
from itertools import islice

from zole.instants import Instant
from zole_service.eventstore.effects import index_members
from zole_service.eventstore.entries import Entry
from zole_service.eventstore.keyring import Keyring
from zole_service.eventstore.schedule import announcement, member
from zole_service.eventstore.snapshots import Snapshot, pack_snapshot
from zole_service.redis import layout
from zole_service.redis.connection import Client
from zole_service.redis.scripts import Scripts

_lua = Scripts(__file__)

_BATCH = 256
# What an interrupted import leaves behind goes away by itself.
_DRAFT_SECONDS = 600


def store_whole(
    client: Client,
    keyring: Keyring,
    table: str,
    entries: Iterable[Entry],
    end: Snapshot,
    now: Instant,
) -> bool:
    """False if there is a table with this id already. It is left as it is."""
    shard, draft = layout.shard_of(table), layout.of_table(table, f"import-{layout.new_id()}")
    waiting, count = iter(entries), 0
    while batch := list(islice(waiting, _BATCH)):
        pipeline = client.pipeline(transaction=False)
        for seq, head, mac, body in batch:
            pipeline.xadd(draft, {"h": head, "m": mac, "b": body}, id=f"{seq}-0")
        pipeline.expire(draft, _DRAFT_SECONDS)
        pipeline.execute()
        count += len(batch)
    due, marks, _ = layout.duties(shard)
    stored = _lua.run(
        client,
        "import_table",
        (draft, layout.stream(table), layout.snapshot(table), layout.index(shard), due, marks),
        count,
        end.head.seq,
        bytes.fromhex(end.head.hash),
        pack_snapshot(table, end, keyring),
        member(table, "results"),
        now,
        layout.DUE_CHANNEL,
        announcement(table, now),
        *sorted(index_members(table, end.table)),
    )
    return bool(stored)
