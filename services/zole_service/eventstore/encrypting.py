"""Encrypting the secrets that formats 1 and 2 left readable in streams, snapshots and outboxes.

Each key is replaced in one step and either form can be read, so this is safe to stop and repeat.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import Any, TypeAlias

from zole_service.eventstore.chains import Entry
from zole_service.eventstore.entries import is_encrypted
from zole_service.eventstore.errors import UNREADABLE, TamperedError
from zole_service.eventstore.keys import outbox_key
from zole_service.eventstore.repository import Repository
from zole_service.eventstore.streams import Streams
from zole_service.redis import layout
from zole_service.redis.protocol import Client
from zole_service.redis.scripts import Scripts
from zole_service.retries import retry

_Fields: TypeAlias = dict[bytes, bytes]
_BATCH = 256

_lua = Scripts(__file__)


def ids_with_secrets(repository: Repository[Any, Any]) -> Iterator[str]:
    """The histories that hold a secret, and those that may, since they cannot be read."""
    for id in repository.streams.ids():
        try:
            loaded = None if repository.streams.is_archived(id) else repository.load_if_any(id)
        except UNREADABLE:
            yield id
        else:
            if loaded and repository.aggregate.has_secrets(loaded.state):
                yield id


def encrypt_history(client: Client, streams: Streams, id: str) -> None:
    """Its stream and its snapshot."""

    def encrypted(entry_id: bytes, fields: _Fields) -> _Fields:
        return _encrypted(streams, id, Entry.from_reply(entry_id, fields))

    retry(partial(_rewrite, client, streams.keys.stream(id), encrypted), streams.keys.kind)
    if snapshot := streams.snapshots.unpack(id, streams.snapshots.stored(id)):
        streams.snapshots.save(id, snapshot)
    else:
        client.delete(streams.keys.snapshot(id))


def encrypt_outboxes(client: Client, streams_by_kind: Mapping[str, Streams]) -> None:
    def encrypted(_: bytes, fields: _Fields) -> _Fields:
        with suppress(LookupError, ValueError):  # Followers skip what this service did not write.
            kind, id, seq, *_types = fields[b"of"].decode().split()
            return _encrypted(streams_by_kind[kind], id, Entry.from_reply(seq.encode(), fields))
        return {}

    for shard in range(layout.SHARDS):
        retry(partial(_rewrite, client, outbox_key(shard), encrypted), "outbox")


def _encrypted(streams: Streams, id: str, entry: Entry) -> _Fields:
    """The fields to replace. A damaged entry is left alone, or it would become a genuine one."""
    if not is_encrypted(entry):
        with suppress(TamperedError):
            new = streams.pack(streams.unpack(id, entry))
            return {b"m": new.mac, b"b": new.body}
    return {}


def _rewrite(client: Client, key: str, change: Callable[[bytes, _Fields], _Fields]) -> bool | None:
    """Change fields of a stream's entries. None if another process wrote to it meanwhile."""
    arguments: list[bytes | int] = []
    last, witness = b"0-0", None
    while found := client.xrange(key, b"(" + last, "+", count=_BATCH):
        for last, fields in found:
            if changed := change(last, fields):
                witness = last, [*fields.values()][1]
            arguments += last, 2 * len(fields), *chain(*(fields | changed).items())
    if witness is None:
        return True
    done = _lua.run(client, "replace_stream", [key], last, *witness, *arguments, replicated=True)
    return bool(done) or None
