"""Storing a whole finished history: it is written aside, then given its name in one step."""

from collections.abc import Iterable
from functools import partial
from itertools import islice
from typing import Any

import orjson

from zole_service.eventstore.chains import Entry
from zole_service.eventstore.keys import cuts_key
from zole_service.eventstore.repository import Repository
from zole_service.eventstore.snapshots import Snapshot
from zole_service.redis import layout
from zole_service.redis.scripts import Scripts
from zole_service.retries import retry

_BATCH = 256
# What an interrupted import leaves behind goes away by itself.
_DRAFT_SECONDS = 600

_lua = Scripts(__file__)


def store_whole(
    repository: Repository[Any, Any], id: str, entries: Iterable[Entry], end: Snapshot
) -> bool:
    """False if there is a history with this id already. It is left as it is."""
    client, streams = repository.client, repository.streams
    draft = layout.key_of(id, f"import-{layout.new_id()}")
    waiting, count = iter(entries), 0
    while batch := list(islice(waiting, _BATCH)):
        pipeline = client.pipeline(transaction=False)
        for seq, head, mac, body in batch:
            pipeline.xadd(draft, {"h": head, "m": mac, "b": body}, id=f"{seq}-0")
        pipeline.expire(draft, _DRAFT_SECONDS)
        pipeline.execute()
        count += len(batch)
    plan = repository.effects.of_change(
        id, None, end.state, end.head._replace(at=repository.now()), None
    )
    arguments = count, end.head.seq, bytes.fromhex(end.head.hash), streams.snapshots.pack(id, end)
    keys = *streams.keys.for_effects(id), draft, cuts_key(layout.shard_of(id))
    attempt = partial(_lua.run, client, "import", keys, *arguments, orjson.dumps(plan))
    return bool(retry(attempt, repository.kind))
