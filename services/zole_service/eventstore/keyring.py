"""The service's secrets. They live in a file, so that Redis can neither show nor forge data."""

import json
import os
import secrets
from collections.abc import Callable, Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from time import monotonic
from typing import NamedTuple

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.hmac import HMAC

from zole.codec import Json
from zole_service import secret_files
from zole_service.problems import StartupError
from zole_service.whole_files import folder_locked

KEYS_FILE = "keys.json"
_FORMAT = 1
_REREAD_SECONDS = 1.0


def key_id(public_key: str) -> str:
    """A key's id follows from the key, so that nobody can pass one off as another."""
    return sha256(bytes.fromhex(public_key)).hexdigest()[:16]


class PublicKey(NamedTuple):
    id: str
    public_key: str

    @classmethod
    def of(cls, public_key: str) -> "PublicKey":
        return cls(key_id(public_key), public_key)


class SigningKey:
    """The Ed25519 key that signs events and receipts, or the register's checkpoints."""

    def __init__(self, private_key: str) -> None:
        self._key = Ed25519PrivateKey.from_private_bytes(bytes.fromhex(private_key))
        self.public_key = self._key.public_key().public_bytes_raw().hex()
        self.id = key_id(self.public_key)

    def sign(self, message: bytes) -> str:
        return self._key.sign(message).hex()


class _Keys(NamedTuple):
    secret: bytes
    signing: SigningKey
    public: list[PublicKey]
    register: SigningKey
    register_public: list[PublicKey]


class Keyring:
    """The secret behind MACs and ciphers, and the signing keys. A rotation shows within 1 s."""

    def __init__(self, data_dir: Path) -> None:
        self.path = data_dir / KEYS_FILE
        try:
            self._keys = _parse(secret_files.read_or_create(self.path, _new_keys), self.path)
        except OSError as error:
            raise StartupError(f"Cannot use {self.path}: {error.strerror}.") from error
        except UnicodeError as error:
            raise _damaged(self.path) from error
        self._secret = self._keys.secret
        self._keyed = HMAC(self._secret, SHA256())  # Copying it is quicker than keying another.
        self._read_at = monotonic()
        self._stamp: tuple[int, int] | None = None

    @property
    def signing_key(self) -> SigningKey:
        if monotonic() - self._read_at >= _REREAD_SECONDS:
            self._reread()
        return self._keys.signing

    @property
    def public_keys(self) -> list[PublicKey]:
        """The key in use first. Never stale, as another process may be signing with a new one."""
        self._reread()
        return self._keys.public

    @property
    def register_key(self) -> SigningKey:
        """The key of the register's checkpoints. A rotation does not change it."""
        self._reread()
        return self._keys.register

    @property
    def register_public_keys(self) -> list[PublicKey]:
        """The register's key first, then those that it replaced, the oldest last."""
        self._reread()
        return self._keys.register_public

    def rotate(self, lost: Sequence[PublicKey] = ()) -> PublicKey:
        """Sign with a new key from now on. Of the old one, only the public half is kept.

        `lost` are keys that have signed but that this file lacks. They are kept as retired too.
        """
        self._rewrite(lambda keys: {"signing_keys": _new_key_before([*lost, *keys.public])})
        return self.public_keys[0]

    def replace_register_key(self) -> None:
        self._rewrite(lambda keys: {"register_keys": _new_key_before(keys.register_public)})

    def mac(self, purpose: str, message: bytes) -> bytes:
        """32 bytes that only this service can compute. Each use names its own purpose."""
        keyed = self._keyed.copy()
        keyed.update(b"%b\0%b" % (purpose.encode(), message))
        return keyed.finalize()

    @property
    def fingerprint(self) -> str:
        return self.mac("fingerprint", b"").hex()[:16]

    def _rewrite(self, change: Callable[[_Keys], Json]) -> None:
        with folder_locked(self.path.parent):
            owner, text = self.path.stat(), self.path.read_text(encoding="utf-8-sig")
            changed = change(_parse(text, self.path))
            secret_files.replace(self.path, _file_text(_read_file(text) | changed))
            if os.geteuid() == 0:
                # After `sudo`, the service's own account must still be able to read it.
                os.chown(self.path, owner.st_uid, owner.st_gid)

    def _reread(self) -> None:
        self._read_at = monotonic()
        # A file that is missing, half copied or another store's must not stop play.
        with suppress(OSError, UnicodeError, StartupError):
            status = self.path.stat()
            if (stamp := (status.st_ino, status.st_mtime_ns)) != self._stamp:
                keys = _parse(self.path.read_text(encoding="utf-8-sig"), self.path)
                if keys.secret == self._secret:
                    self._keys, self._stamp = keys, stamp


def _read_file(text: str) -> Json:
    stored: Json = json.loads(text)
    if stored["format"] == _FORMAT:
        # Release 1.0.0 signed checkpoints with the signing key, so its register keeps that key.
        stored.setdefault("register_keys", stored["signing_keys"][:1])
    return stored


def _parse(text: str, path: Path) -> _Keys:
    try:
        stored = _read_file(text)
        if stored["format"] != _FORMAT:
            raise StartupError(f"{path} was written by a later release. Upgrade zole.")
        return _Keys(
            bytes.fromhex(stored["secret"]),
            *_parse_list(stored["signing_keys"]),
            *_parse_list(stored["register_keys"]),
        )
    except (ValueError, LookupError, TypeError) as error:
        raise _damaged(path) from error


def _parse_list(listed: list[Json]) -> tuple[SigningKey, list[PublicKey]]:
    current, *retired = listed
    signing = SigningKey(current["private_key"])
    public = [signing.public_key, *(key["public_key"] for key in retired)]
    return signing, list(map(PublicKey.of, public))


def _damaged(path: Path) -> StartupError:
    return StartupError(f"{path} is damaged. Restore it from a backup.")


def _new_keys() -> str:
    lists = {"signing_keys": _new_key_before([]), "register_keys": _new_key_before([])}
    return _file_text({"format": _FORMAT, "secret": secrets.token_hex(32), **lists})


def _new_key_before(retired: list[PublicKey]) -> list[Json]:
    return [
        {"private_key": secrets.token_hex(32)},
        *({"public_key": k.public_key} for k in retired),
    ]


def _file_text(stored: Json) -> str:
    return json.dumps(stored, indent=2) + "\n"
