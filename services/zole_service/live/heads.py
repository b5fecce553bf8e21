"""A cheap look at where histories end. It is not authenticated: use it only as a cue to load."""

from collections.abc import Collection

from zole_service.eventstore.entries import Entry
from zole_service.redis import layout
from zole_service.redis.connection import Client


def stored_heads(client: Client, tables: Collection[str]) -> dict[str, str | None]:
    if not tables:
        return {}
    pipeline = client.pipeline(transaction=False)
    for table in tables:
        pipeline.xrevrange(layout.stream(table), count=1)
    # An archived table's key is no stream, and its error must not hide the others' heads.
    return {
        table: Entry.from_reply(*last[0]).head.hex() if last and isinstance(last, list) else None
        for table, last in zip(tables, pipeline.execute(raise_on_error=False), strict=True)
    }
