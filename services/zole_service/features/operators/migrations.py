"""Moving the operator log of formats 1 and 2 into the event store, with the same hashes.

There it was a stream of its own: `e` is an entry's canonical JSON, `h` its SHA-256 in hex, and `m`
a MAC. That stream is deleted last, so this is safe to stop and repeat.
"""

from collections.abc import Iterator
from hashlib import sha256

import orjson

from zole.instants import parse_instant
from zole.terms import Actor
from zole_service.eventstore.chains import NONCE_BYTES, Entry
from zole_service.eventstore.envelope import Commit, Content, Head
from zole_service.eventstore.imports import store_whole
from zole_service.eventstore.keyring import Keyring
from zole_service.eventstore.macs import Mac
from zole_service.eventstore.snapshots import Snapshot
from zole_service.features.operators.acts import ACTS, LOG_ID, Act
from zole_service.features.operators.repository import LOG, LogRepository
from zole_service.parts import Parts
from zole_service.redis import layout
from zole_service.redis.protocol import Client
from zole_service.store_format import MIGRATION

_EARLIER_LOG, _EARLIER_INDEX = "zole:{operators}:log", "zole:{operators}:index"
_BATCH = 256


def awaits_migration(client: Client) -> bool:
    """An earlier release's store may have no log yet, and a half migrated one has this format."""
    return client.hget(layout.STORE, "format") in (b"1", b"2") or bool(client.exists(_EARLIER_LOG))


@MIGRATION
def move_operator_log(parts: Parts) -> None:
    """It must be the first migration, since others read the log and write to it."""
    client, repository = parts.get(Client), parts.get(LogRepository)
    if not client.exists(_EARLIER_LOG):
        return
    mac, end = Mac(parts.get(Keyring), "operator-log", nonce_size=NONCE_BYTES), Head()
    # Entry by entry and not by a rebuild, which would stop at a damaged one.
    for batch in _batches(client):
        if commits := [commit for entry in batch if (commit := _genuine(mac, entry))]:
            tags = (m for c in commits for m in repository.tags.members(c.events(), c))
            client.zadd(LOG.keys.tags(LOG_ID), dict.fromkeys(tags, 0))
            end = commits[-1].head
    # A damaged entry is copied as it is, so it still fails authentication.
    entries = (
        repository.streams.pack(commit) if (commit := _genuine(mac, entry)) else entry
        for batch in _batches(client)
        for entry in batch
    )
    store_whole(repository, LOG_ID, entries, Snapshot(end.seq, end))
    client.delete(_EARLIER_LOG, _EARLIER_INDEX)


def _batches(client: Client) -> Iterator[list[Entry]]:
    last = b"0-0"
    while found := client.xrange(_EARLIER_LOG, b"(" + last, "+", count=_BATCH):
        last = found[-1][0]
        yield [
            Entry.from_reply(id, fields)._replace(body=fields.get(b"e", b""))
            for id, fields in found
            if id.endswith(b"-0")  # No release wrote any other id.
        ]


def _genuine(mac: Mac, entry: Entry) -> Commit | None:
    """The entry as a commit, if this service wrote it, and in this place."""
    hash = sha256(entry.body).hexdigest()
    if not mac.is_genuine(entry.mac, "", entry.body) or entry.head != hash.encode():
        return None
    stored = orjson.loads(entry.body)
    act = Act(Actor(**stored["by"]), stored["action"], stored["details"])
    name, version, data, _ = ACTS.encode(act)
    head, content = (
        Head(entry.seq, hash, parse_instant(stored["at"])),
        Content(name, version, data, None, None),
    )
    commit = Commit(ACTS, LOG_ID, stored["prev"], head, act.by, [content])
    return commit if commit.records()[0].hash == hash else None
