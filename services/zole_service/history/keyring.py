"""The service's secrets. They live in a file, so that writing to Redis forges nothing."""

import hmac
import json
import secrets
from hashlib import sha256
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from zole_service import secret_files
from zole_service.runtime.failure import StartupError

KEYS_FILE = "keys.json"
_FORMAT = 1


def key_id(public_key: str) -> str:
    """A key's id follows from the key, so that nobody can pass one off as another."""
    return sha256(bytes.fromhex(public_key)).hexdigest()[:16]


class SigningKey:
    def __init__(self, private_key: str) -> None:
        self._key = Ed25519PrivateKey.from_private_bytes(bytes.fromhex(private_key))
        self.public_key = self._key.public_key().public_bytes_raw().hex()
        self.id = key_id(self.public_key)

    def sign(self, message: bytes) -> str:
        return self._key.sign(message).hex()


class Keyring:
    """One secret behind every MAC, and the signing keys, with the one in use first."""

    def __init__(self, data_dir: Path) -> None:
        self.path = data_dir / KEYS_FILE
        try:
            stored = json.loads(secret_files.read_or_create(self.path, _new_keys))
            if stored["format"] != _FORMAT:
                raise StartupError(f"{self.path} was written by a later release. Upgrade zole.")
            self._secret = bytes.fromhex(stored["secret"])
            self.signing_keys = [SigningKey(key["private_key"]) for key in stored["signing_keys"]]
            self.signing_key = self.signing_keys[0]
        except OSError as error:
            raise StartupError(f"Cannot use {self.path}: {error.strerror}.") from error
        except (ValueError, LookupError, TypeError) as error:
            raise StartupError(f"{self.path} is damaged. Restore it from a backup.") from error

    def mac(self, purpose: str, message: bytes) -> bytes:
        """32 bytes that only this service can compute. Each use names its own purpose."""
        return hmac.digest(self._secret, b"%b\0%b" % (purpose.encode(), message), "sha256")

    @property
    def fingerprint(self) -> str:
        return self.mac("fingerprint", b"").hex()[:16]


def _new_keys() -> str:
    signing_keys = [{"private_key": secrets.token_hex(32)}]
    keys = {"format": _FORMAT, "secret": secrets.token_hex(32), "signing_keys": signing_keys}
    return json.dumps(keys, indent=2) + "\n"
