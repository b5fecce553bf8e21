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

from zole.instants import format_instant
from zole_service.eventstore.keyring import Keyring
from zole_service.features.register.head import RegisterHead

LONGEST_NOTE = 128 * 1024
_ED25519 = b"\x01"
_ID_BYTES = 4
_BREAKS_TOLD = 16
_TEXT = re.compile(r"(.+)\n(0|[1-9][0-9]{0,18})\n([A-Za-z0-9+/]{43}=)\n((?:.+\n)*)")
_SIGNATURE = re.compile(r"— ([^\s+]+) ([A-Za-z0-9+/]{7,}={0,2})")
_CONTROL = re.compile("[\x00-\x09\x0b-\x1f]")
_BREAK = re.compile(r"break ([0-9]{1,19}) (\S+) (\S+) (\S+)")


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


class DeclaredBreak(NamedTuple):
    """A checkpoint's word that only the first `kept` entries are those of earlier checkpoints."""

    kept: int
    reason: str
    at: str
    id: str


class Checkpoint(NamedTuple):
    """`note` is the whole of it, as it was served. Nothing is trusted before `signer` says so."""

    note: str
    origin: str
    size: int
    root: bytes
    breaks: tuple[DeclaredBreak, ...]
    signatures: tuple[tuple[str, bytes], ...]

    @classmethod
    def parse(cls, note: str) -> "Checkpoint":
        """Raises ValueError for anything else."""
        text, _, signed = note.rpartition("\n\n")
        body = _TEXT.fullmatch(f"{text}\n") if len(note) <= LONGEST_NOTE else None
        lines = [_SIGNATURE.fullmatch(line) for line in signed.split("\n")[:-1]]
        if not (body and lines and all(lines) and note.endswith("\n")) or _CONTROL.search(note):
            raise ValueError("it is not a signed checkpoint")
        told = filter(None, map(_BREAK.fullmatch, body[4].split("\n")))
        breaks = tuple(DeclaredBreak(int(each[1]), *each.groups()[1:]) for each in told)
        signatures = tuple((line[1], b64decode(line[2])) for line in lines if line)
        return cls(note, body[1], int(body[2]), b64decode(body[3]), breaks, signatures)

    def signer(self, keys: Iterable[NoteKey]) -> NoteKey | None:
        """Which of these signed it. Raises ValueError if one's signature does not hold."""
        known, signer = {(key.name, key.id): key for key in keys}, None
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


def register_keys(keyring: Keyring) -> list[NoteKey]:
    """The key in use first, then those that signed older checkpoints."""
    return [NoteKey(_origin(keyring), bytes.fromhex(key.public_key)) for key in keyring.public_keys]


def sign_checkpoint(keyring: Keyring, head: RegisterHead) -> str:
    """Each break is an extension line, so that no two checkpoints disagree in silence."""
    signing, origin = keyring.signing_key, _origin(keyring)
    lines = [origin, str(head.size), b64encode(head.root).decode()]
    lines += [
        f"break {each.kept} {each.reason} {format_instant(each.booked_at)} {each.cursor_offset}"
        for each in head.breaks[-_BREAKS_TOLD:]
    ]
    text, key = (
        "".join(f"{line}\n" for line in lines),
        NoteKey(origin, bytes.fromhex(signing.public_key)),
    )
    signature = b64encode(key.id + bytes.fromhex(signing.sign(text.encode()))).decode()
    return f"{text}\n— {origin} {signature}\n"


def _origin(keyring: Keyring) -> str:
    """It names the service for good: neither a new address nor a new signing key changes it."""
    return f"zole-register/{keyring.mac('register-origin', b'').hex()[:16]}"


def read_checkpoint(path: str | Path) -> Checkpoint:
    """However an editor or a shell saved it. Raises ValueError with the cause."""
    try:
        with Path(path).open("rb") as file:
            raw = file.read(LONGEST_NOTE + 1)
        text = raw.decode(json.detect_encoding(raw))
        return Checkpoint.parse(text.replace("\r\n", "\n").strip() + "\n")
    except (OSError, ValueError) as error:
        raise ValueError(f"Cannot use {path}: {getattr(error, 'strerror', error)}.") from None
