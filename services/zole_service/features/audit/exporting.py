"""A stored history as the lines of an export."""

from collections.abc import Iterable, Iterator
from itertools import islice

import orjson

from zole.codec import Json
from zole.sight import is_unsealed
from zole_service.features.audit.env import AuditEnv
from zole_service.features.tables.repository import Loaded

NDJSON = "application/x-ndjson"
_LINES_A_CHUNK = 200


def export_lines(env: AuditEnv, loaded: Loaded, *, open_hands: bool = False) -> Iterator[Json]:
    """With `open_hands`, live cards are opened too. A seed never is before its deal is over."""
    for record in env.tables.streams.records(loaded.id, loaded.head.seq):
        content = record.content
        unseal = content.opened is not None and (
            is_unsealed(loaded.table, content.data["deal"])
            or (open_hands and content.type != "seed_committed")
        )
        yield record.line(unseal=unseal)


def as_ndjson(values: Iterable[Json]) -> Iterator[bytes]:
    lines = (orjson.dumps(value, option=orjson.OPT_APPEND_NEWLINE) for value in values)
    while chunk := b"".join(islice(lines, _LINES_A_CHUNK)):
        yield chunk
