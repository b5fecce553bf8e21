"""A commit as one stream entry, whose id is the number of its last event.

    h  the hash of that event
    m  a nonce, then a MAC over the table, the id and everything else here
    b  the hash that the commit follows, then its deflated JSON

The nonce tells a resent write from another request that made the very same events.
"""

import hmac
import secrets
import zlib
from pathlib import Path
from typing import NamedTuple

import orjson

from zole.terms import Actor
from zole_service.eventstore.envelope import Commit, Content, Head
from zole_service.eventstore.keyring import Keyring

# The words of typical commits, which shrinks one to a third. Part of the format: never edit it.
_DICTIONARY = Path(__file__).with_name("dictionary-1.txt").read_bytes()
_RAW_DEFLATE = -12
_NONCE_BYTES = 6


class TamperedError(Exception):
    """Stored data that this service did not write, or not in this place."""

    def __init__(self, table: str, seq: int, finding: str) -> None:
        super().__init__(f"table {table}, event {seq}: {finding}")
        self.table, self.seq, self.finding = table, seq, finding


class Entry(NamedTuple):
    seq: int
    head: bytes
    mac: bytes
    body: bytes

    @classmethod
    def from_reply(cls, entry_id: bytes, fields: dict[bytes, bytes]) -> "Entry":
        seq = int(entry_id.partition(b"-")[0])
        return cls(seq, fields.get(b"h", b""), fields.get(b"m", b""), fields.get(b"b", b""))


def pack(commit: Commit, keyring: Keyring) -> Entry:
    text = orjson.dumps([commit.head.at, *commit.by, *map(tuple, commit.contents)])
    deflate = zlib.compressobj(wbits=_RAW_DEFLATE, memLevel=4, zdict=_DICTIONARY)
    body = bytes.fromhex(commit.prev) + deflate.compress(text) + deflate.flush()
    entry = Entry(commit.head.seq, bytes.fromhex(commit.head.hash), b"", body)
    nonce = secrets.token_bytes(_NONCE_BYTES)
    return entry._replace(mac=_mac(commit.table, entry, nonce, keyring))


def unpack(table: str, entry: Entry, keyring: Keyring) -> Commit:
    """The commit, once its MAC shows that this service wrote it here."""
    if not hmac.compare_digest(entry.mac, _mac(table, entry, entry.mac[:_NONCE_BYTES], keyring)):
        raise TamperedError(table, entry.seq, "the entry that ends here fails authentication")
    inflate = zlib.decompressobj(wbits=_RAW_DEFLATE, zdict=_DICTIONARY)
    at, kind, actor, *contents = orjson.loads(inflate.decompress(entry.body[32:]))
    head = Head(entry.seq, entry.head.hex(), at)
    return Commit(
        table, entry.body[:32].hex(), head, Actor(kind, actor), [Content(*c) for c in contents]
    )


def _mac(table: str, entry: Entry, nonce: bytes, keyring: Keyring) -> bytes:
    place = b"%b %d %d " % (table.encode(), entry.seq, len(entry.head))
    return nonce + keyring.mac("entry", place + nonce + entry.head + entry.body)[:16]
