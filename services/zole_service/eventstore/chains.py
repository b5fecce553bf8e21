"""A hash-chained log as a Redis stream: appending to its expected end, and reading it in order."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import orjson

from zole_service.eventstore.effects import Plan
from zole_service.redis.protocol import Client
from zole_service.redis.scripts import Scripts

NONCE_BYTES = 6  # Of an entry's MAC. It tells a resent write from another with the same content.

_lua = Scripts(__file__)


class Entry(NamedTuple):
    """A stream's entry. Its id is `seq`, and `head` is the hash that the chain ends in after it."""

    seq: int
    head: bytes
    mac: bytes
    body: bytes

    @classmethod
    def from_reply(cls, entry_id: bytes, fields: dict[bytes, bytes]) -> "Entry":
        seq = int(entry_id.partition(b"-")[0])
        return cls(seq, fields.get(b"h", b""), fields.get(b"m", b""), fields.get(b"b", b""))


class Appended(NamedTuple):
    """What became of an append. For a repeat, `remembered` is what its first try stored."""

    outcome: Literal["stored", "conflict", "repeat"]
    remembered: bytes = b""


def append_entry(
    client: Client,
    keys: Sequence[str],
    expected: bytes,
    entry: Entry,
    plan: Plan,
    remember: tuple[bytes, bytes] | None = None,
    snapshot: bytes = b"",
) -> Appended:
    """Run append.lua. `remember` is an idempotency key's digest, and what to answer a repeat."""
    arguments = expected, *entry, *(remember or (b"", b"")), snapshot, orjson.dumps(plan)
    outcome, *remembered = _lua.run(client, "append", keys, *arguments)
    return Appended(outcome.decode(), *remembered)


def read_entries(client: Client, key: str, after: int, batch: int) -> Iterator[Entry]:
    """The entries after that `seq`, unchecked."""
    while found := client.xrange(key, f"{after + 1}-0", "+", count=batch):
        entries = [Entry.from_reply(name, fields) for name, fields in found]
        yield from entries
        after = entries[-1].seq
