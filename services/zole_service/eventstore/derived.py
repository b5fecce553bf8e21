"""Writing again what appends derive from streams: snapshots, the index, rows and due times."""

import json
from collections.abc import Collection
from typing import Any

from zole_service.eventstore.errors import UNREADABLE
from zole_service.eventstore.repository import Repository
from zole_service.eventstore.schedule import Schedule
from zole_service.eventstore.snapshots import Snapshot
from zole_service.lifecycle import OnProgress, Rebuilt
from zole_service.redis import layout
from zole_service.redis.scripts import Scripts
from zole_service.retries import retry

_lua = Scripts(__file__)


def rebuild_derived(
    repository: Repository[Any, Any], report: Rebuilt, progress: OnProgress
) -> None:
    stage, found, done = f"{repository.kind}s", set(repository.streams.ids()), 0
    report.counts[stage] = 0
    for shard in range(layout.SHARDS):
        listed = repository.index.members_by_id(shard)
        own = {id for id in found if layout.shard_of(id) == shard}
        for id in sorted(own | listed.keys() | repository.rows.ids(shard)):
            belongs = layout.is_id(id) and layout.shard_of(id) == shard
            try:
                if id in own:
                    repository.replay(id)  # A load would not see damage before the snapshot.
                if id in own and repository.aggregate.has_tags:
                    repository.tags.rebuild(id)
                if belongs and rederive(repository, id, listed[id]):
                    report.counts[repository.aggregate.counted_as(repository.load(id).state)] += 1
                else:
                    if belongs:  # Or the clock would retry the lost history's tasks for ever.
                        Schedule(repository.client).drop(id, *repository.aggregate.tasks)
                    repository.index.remove(shard, listed[id])
                    repository.rows.remove(shard, id)
            except UNREADABLE as error:
                repository.rows.remove(shard, id)
                report.damaged[id] = str(error)
            done += id in own
            progress(stage, done, len(found))


def rederive(repository: Repository[Any, Any], id: str, listed: Collection[str]) -> bool:
    """False if there is no such history. `listed` is what the index had of it beforehand."""
    streams = repository.streams

    def attempt() -> bool | None:
        if (loaded := repository.load_if_any(id)) is None:
            return False
        _, state, head, _ = loaded
        wanted = repository.wants_snapshot(None, Snapshot(state, head))
        packed = streams.snapshots.pack(id, Snapshot(state, head)) if wanted else b""
        # Through the standard library, since a stray member need not be valid UTF-8.
        plan = json.dumps(
            repository.effects.of_rebuild(id, state, head.seq, listed), ensure_ascii=False
        )
        arguments = (
            head.seq,
            bytes.fromhex(head.hash),
            packed,
            plan.encode(errors="surrogateescape"),
        )
        return (
            bool(_lua.run(repository.client, "rederive", streams.keys.for_effects(id), *arguments))
            or None
        )

    return retry(attempt, repository.kind)
