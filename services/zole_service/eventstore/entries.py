"""A commit as one stream entry, whose id is the number of its last event.

    h     the hash of that event
    m, b  one ciphertext, bound to the aggregate's id, the entry's id and `h`

`m` is the start of the ciphertext, with its nonce. That tells a resent write from another request
that made the very same events.

The plaintext is the hash that the commit follows, its deflated JSON without the sealed parts, and
then those parts. They are not compressed, or an entry's length would depend on its hidden cards.

Formats 1 and 2 did not encrypt: `b` is the plaintext, with the sealed parts in their events, and
`m` is a MAC. Histories with no secret left stay in that form.
"""

import zlib
from pathlib import Path

import orjson

from zole.terms import Actor
from zole_service.eventstore.chains import NONCE_BYTES, Entry
from zole_service.eventstore.ciphers import OVERHEAD_BYTES, Cipher
from zole_service.eventstore.envelope import Commit, Content, EventFormat, Head
from zole_service.eventstore.errors import TamperedError
from zole_service.eventstore.keyring import Keyring
from zole_service.eventstore.macs import Mac

# The words of typical commits, which shrinks one to a third. Part of the format: never edit it.
_DICTIONARY = Path(__file__).with_name("dictionary-1.txt").read_bytes()
_RAW_DEFLATE = -12


def is_encrypted(entry: Entry) -> bool:
    """The MAC of formats 1 and 2 is shorter."""
    return len(entry.mac) == OVERHEAD_BYTES


def announced_entry(announcement: bytes) -> Entry | None:
    """An append announces its `seq`, a space, and then `h`, `m` and `b`. Other news is no entry."""
    seq, _, rest = announcement.partition(b" ")
    if not (rest and seq.isdigit() and len(seq) < 20):
        return None
    head, stored = rest[:32], rest[32:]
    return Entry(int(seq), head, stored[:OVERHEAD_BYTES], stored[OVERHEAD_BYTES:])


class Entries:
    """Turns the commits of one kind of aggregate into entries, and back."""

    def __init__(self, keyring: Keyring, purpose: str, format: EventFormat) -> None:
        self._format = format
        self._cipher = Cipher(keyring, purpose)
        self._earlier_mac = Mac(keyring, purpose, nonce_size=NONCE_BYTES)

    def pack(self, commit: Commit) -> Entry:
        public = [(c.type, c.v, c.data, None, c.signature) for c in commit.contents]
        deflate = zlib.compressobj(wbits=_RAW_DEFLATE, memLevel=4, zdict=_DICTIONARY)
        text = orjson.dumps([commit.head.at, *commit.by, *public])
        body = bytes.fromhex(commit.prev) + deflate.compress(text) + deflate.flush()
        sealed = [
            (number, content.opened["salt"], content.opened["data"])
            for number, content in enumerate(commit.contents)
            if content.opened is not None
        ]
        if sealed:
            body += orjson.dumps(sealed)
        seq, head = commit.head.seq, bytes.fromhex(commit.head.hash)
        stored = self._cipher.encrypt(_place(commit.id, seq, head), body)
        return Entry(seq, head, stored[:OVERHEAD_BYTES], stored[OVERHEAD_BYTES:])

    def unpack(self, id: str, entry: Entry) -> Commit:
        """The commit, once it is shown that this service wrote it here."""
        if (body := self._plaintext(id, entry)) is None:
            finding = "the entry that ends here fails authentication"
            raise TamperedError(self._format.kind, id, entry.seq, finding)
        inflate = zlib.decompressobj(wbits=_RAW_DEFLATE, zdict=_DICTIONARY)
        at, kind, actor, *events = orjson.loads(inflate.decompress(body[32:]))
        contents = [Content(*event) for event in events]
        for number, salt, data in orjson.loads(inflate.unused_data or b"[]"):
            contents[number] = contents[number]._replace(opened={"salt": salt, "data": data})
        head = Head(entry.seq, entry.head.hex(), at)
        return Commit(self._format, id, body[:32].hex(), head, Actor(kind, actor), contents)

    def _plaintext(self, id: str, entry: Entry) -> bytes | None:
        seq, head, mac, body = entry
        if is_encrypted(entry):
            return self._cipher.decrypt(_place(id, seq, head), mac + body)
        is_genuine = self._earlier_mac.is_genuine(mac, f"{id} {seq} {len(head)} ", head + body)
        return body if is_genuine else None


def _place(id: str, seq: int, head: bytes) -> str:
    return f"{id} {seq} {head.hex()}"
