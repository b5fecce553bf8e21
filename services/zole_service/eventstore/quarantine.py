"""Taking an unreadable history out of use, and putting it back. Its stream is never changed."""

from collections.abc import Callable
from typing import Any

import orjson

from zole_service.eventstore.derived import rederive
from zole_service.eventstore.repository import Repository
from zole_service.redis import layout
from zole_service.redis.scripts import Scripts

_lua = Scripts(__file__)


def quarantine(
    repository: Repository[Any, Any], id: str, relist: Callable[[str], str | None]
) -> None:
    """Refuse every load and append from now on. `relist` gives each list's replacement, if any."""
    keys, shard = repository.streams.keys, layout.shard_of(id)
    listed = repository.index.members_by_id(shard, id)[id]
    places = (member.partition("|") for member in listed)
    kept = {f"{new}|{place}" for name, _, place in places if (new := relist(name))}
    plan = repository.effects.of_quarantine(id)
    plan["unlist"], plan["list"] = sorted(listed - kept), sorted(kept)
    _lua.run(
        repository.client,
        "quarantine",
        (*keys.for_effects(id), keys.quarantine(shard)),
        orjson.dumps(plan),
    )


def end_quarantine(repository: Repository[Any, Any], id: str) -> None:
    keys, shard = repository.streams.keys, layout.shard_of(id)
    repository.client.srem(keys.quarantine(shard), keys.stream(id))
    rederive(repository, id, repository.index.members_by_id(shard, id)[id])
