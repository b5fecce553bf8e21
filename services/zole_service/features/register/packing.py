"""An entry as it is stored. Its salt is its MAC, so that no entry can be forged or moved."""

import zlib
from pathlib import Path

import orjson

from zole.codec import Json
from zole_service.eventstore.envelope import canonical
from zole_service.eventstore.keyring import Keyring
from zole_service.eventstore.macs import Mac
from zole_service.features.register.entries import Entry

# The purpose, the dictionary and the window are part of the stored format.
_PURPOSE = "register-entry-1"
_DICTIONARY = Path(__file__).with_name("dictionary-1.txt").read_bytes()
_WINDOW_BITS = -11


class Packer:
    def __init__(self, keyring: Keyring) -> None:
        self._mac = Mac(keyring, _PURPOSE)

    def pack(self, unsalted: Json) -> tuple[bytes, bytes]:
        """The salt, and the rest of the entry, compressed."""
        text = canonical(unsalted)
        compressor = zlib.compressobj(6, zlib.DEFLATED, _WINDOW_BITS, 3, zdict=_DICTIONARY)
        return self._mac.tag("", text), compressor.compress(text) + compressor.flush()

    def unpack(self, salt: bytes, body: bytes) -> Entry | None:
        """None if this service did not write it."""
        try:
            text = zlib.decompressobj(_WINDOW_BITS, _DICTIONARY).decompress(body)
        except zlib.error:
            return None
        if not self._mac.is_genuine(salt, "", text):
            return None
        entry: Entry = orjson.loads(text)
        entry["salt"] = salt.hex()
        return entry

    def is_genuine(self, entry: object) -> bool:
        if not isinstance(entry, dict):
            return False
        unsalted = {name: value for name, value in entry.items() if name != "salt"}
        return entry.get("salt") == self._mac.tag("", canonical(unsalted)).hex()
