"""A commit as one stream entry, whose id is the number of its last event.

    h  the hash of that event
    m  a nonce, then a MAC over the aggregate's id, the entry's id and everything else here
    b  the hash that the commit follows, then its deflated JSON

The nonce tells a resent write from another request that made the very same events.
"""

import zlib
from pathlib import Path

import orjson

from zole.terms import Actor
from zole_service.eventstore.chains import Entry
from zole_service.eventstore.envelope import Commit, Content, EventFormat, Head
from zole_service.eventstore.errors import TamperedError
from zole_service.eventstore.macs import Mac

# The words of typical commits, which shrinks one to a third. Part of the format: never edit it.
_DICTIONARY = Path(__file__).with_name("dictionary-1.txt").read_bytes()
_RAW_DEFLATE = -12


def pack(commit: Commit, mac: Mac) -> Entry:
    text = orjson.dumps([commit.head.at, *commit.by, *map(tuple, commit.contents)])
    deflate = zlib.compressobj(wbits=_RAW_DEFLATE, memLevel=4, zdict=_DICTIONARY)
    body = bytes.fromhex(commit.prev) + deflate.compress(text) + deflate.flush()
    seq, head = commit.head.seq, bytes.fromhex(commit.head.hash)
    return Entry(seq, head, mac.tag(_place(commit.id, seq, head), head + body), body)


def unpack(id: str, entry: Entry, format: EventFormat, mac: Mac) -> Commit:
    """The commit, once its MAC shows that this service wrote it here."""
    if not mac.is_genuine(entry.mac, _place(id, entry.seq, entry.head), entry.head + entry.body):
        raise TamperedError(
            format.kind, id, entry.seq, "the entry that ends here fails authentication"
        )
    inflate = zlib.decompressobj(wbits=_RAW_DEFLATE, zdict=_DICTIONARY)
    at, kind, actor, *contents = orjson.loads(inflate.decompress(entry.body[32:]))
    head = Head(entry.seq, entry.head.hex(), at)
    return Commit(
        format, id, entry.body[:32].hex(), head, Actor(kind, actor), [Content(*c) for c in contents]
    )


def _place(id: str, seq: int, head: bytes) -> str:
    return f"{id} {seq} {len(head)} "
