"""Storing a whole closed table at once: it is written aside, then given its name in one step."""

from collections.abc import Iterable
from itertools import islice

from zole.instants import Instant
from zole_service.history.keyring import Keyring
from zole_service.store import layout
from zole_service.store.connection import Client
from zole_service.store.duties import announcement, member
from zole_service.store.effects import index_members
from zole_service.store.entries import Entry
from zole_service.store.scripts import run_script
from zole_service.store.snapshots import Snapshot, pack_snapshot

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
    stored = run_script(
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
