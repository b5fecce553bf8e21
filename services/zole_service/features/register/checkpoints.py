"""Signed checkpoints, as in C2SP's signed-note and tlog-checkpoint. Reading one needs no store."""

import json
import re
from base64 import b64decode, b64encode
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from zole_service.eventstore.keyring import SigningKey

LONGEST_NOTE = 128 * 1024
_ED25519 = b"\x01"
_ID_BYTES = 4
_TEXT = re.compile(r"(.+)\n(0|[1-9][0-9]{0,18})\n([A-Za-z0-9+/]{43}=)\n(?:.+\n)*")
_SIGNATURE = re.compile(r"— ([^\s+]+) ([A-Za-z0-9+/]{7,}={0,2})")
_CONTROL = re.compile("[\x00-\x09\x0b-\x1f]")


class NoteKey(NamedTuple):
    """An Ed25519 public key, with the name under which it signs."""

    name: str
    public_key: bytes

    @property
    def id(self) -> bytes:
        return sha256(b"%b\n%b" % (self.name.encode(), _ED25519 + self.public_key)).digest()[
            :_ID_BYTES
        ]

    def __str__(self) -> str:
        return f"{self.name}+{self.id.hex()}+{b64encode(_ED25519 + self.public_key).decode()}"

    @classmethod
    def parse(cls, text: str) -> "NoteKey":
        if found := re.fullmatch(r"([^\s+]+)\+[0-9a-f]{8}\+([A-Za-z0-9+/]{44})", text.strip()):
            key = cls(found[1], b64decode(found[2])[1:])
            if str(key) == text.strip():
                return key
        raise ValueError(f"{text!r:.50} is not a `register_key` from /v1/keys.")


class Checkpoint(NamedTuple):
    """`note` is the whole of it, as it was served. Nothing is trusted before `signer` says so."""

    note: str
    origin: str
    size: int
    root: bytes
    signatures: tuple[tuple[str, bytes], ...]

    @classmethod
    def parse(cls, note: str) -> "Checkpoint":
        """Raises ValueError for anything else."""
        text, _, signed = note.rpartition("\n\n")
        body = _TEXT.fullmatch(f"{text}\n") if len(note) <= LONGEST_NOTE else None
        lines = [_SIGNATURE.fullmatch(line) for line in signed.split("\n")[:-1]]
        if not (body and lines and all(lines) and note.endswith("\n")) or _CONTROL.search(note):
            raise ValueError("it is not a signed checkpoint")
        signatures = tuple((line[1], b64decode(line[2])) for line in lines if line)
        return cls(note, body[1], int(body[2]), b64decode(body[3]), signatures)

    def signer(self, keys: Iterable[NoteKey]) -> NoteKey | None:
        """Which of these signed it. Raises ValueError if one's signature does not hold.

        A key outlives a break, so it counts under this log's name whatever name it was given with.
        """
        named = (key._replace(name=self.origin) for key in keys)
        known, signer = {(key.name, key.id): key for key in named}, None
        text = self.note.rpartition("\n\n")[0].encode() + b"\n"
        for name, signature in self.signatures:
            if key := known.get((name, signature[:_ID_BYTES])):
                try:
                    Ed25519PublicKey.from_public_bytes(key.public_key).verify(
                        signature[_ID_BYTES:], text
                    )
                except InvalidSignature:
                    raise ValueError("its signature does not hold") from None
                signer = key
        return signer


def sign_checkpoint(origin: str, size: int, root: bytes, signers: Iterable[SigningKey]) -> str:
    text = f"{origin}\n{size}\n{b64encode(root).decode()}\n"
    note = f"{text}\n"
    for public_key, signer in {each.public_key: each for each in signers}.items():
        id = NoteKey(origin, bytes.fromhex(public_key)).id
        note += f"— {origin} {b64encode(id + bytes.fromhex(signer.sign(text.encode()))).decode()}\n"
    return note


def read_checkpoint(path: str | Path) -> Checkpoint:
    """However an editor or a shell saved it. Raises ValueError with the cause."""
    try:
        with Path(path).open("rb") as file:
            raw = file.read(LONGEST_NOTE + 1)
        text = raw.decode(json.detect_encoding(raw))
        return Checkpoint.parse(text.replace("\r\n", "\n").strip() + "\n")
    except (OSError, ValueError) as error:
        raise ValueError(f"Cannot use {path}: {getattr(error, 'strerror', error)}.") from None
