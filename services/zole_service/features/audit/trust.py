"""The keys that an auditor trusts, and the receipts that they hold."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from zole.codec import Json
from zole_service.eventstore.keyring import key_id
from zole_service.eventstore.receipts import Receipt, parse_receipt, receipt_message
from zole_service.features.audit.reports import UnreadableError
from zole_service.features.audit.samples import sample_keys
from zole_service.features.register.checkpoints import NoteKey
from zole_service.features.register.tlog_proof import HEADER, parse_tlog_proof

PUBLIC_KEY = re.compile(r"[0-9a-fA-F]{64}")
_LARGEST_FILE = 16 * 1024 * 1024


class Trust:
    """The public keys and receipts that a verification relies on.

    A key that is spelled as a `register_key` is trusted for checkpoints alone.
    Raises `UnreadableError` for a receipt that names a trusted key and is not signed by it.
    """

    def __init__(self, public_keys: Iterable[str] = (), receipts: Iterable[Receipt] = ()) -> None:
        given = list(public_keys)
        self.public_keys = {key_id(key): key.lower() for key in given if PUBLIC_KEY.fullmatch(key)}
        self.checkpoint_keys = [
            NoteKey("", bytes.fromhex(key)) if PUBLIC_KEY.fullmatch(key) else NoteKey.parse(key)
            for key in given
        ]
        self._keys = {
            name: Ed25519PublicKey.from_public_bytes(bytes.fromhex(key))
            for name, key in self.public_keys.items()
        }
        self._for_samples_only = {key_id(key) for key in sample_keys()}
        self.receipts: dict[str, list[Receipt]] = {}
        for receipt in receipts:
            message = receipt_message(receipt.id, receipt.version, receipt.head)
            if receipt.key in self._keys and not self.holds(receipt.key, message, receipt.value):
                raise UnreadableError(
                    f"The receipt for version {receipt.version} of table {receipt.id} is not "
                    "genuine: its signature does not hold. Check that it was copied exactly."
                )
            self.receipts.setdefault(receipt.id, []).append(receipt)

    def is_trusted(self, key: str, *, sample: bool) -> bool:
        """Whether this key's word counts for a table. The samples' key counts for no other."""
        return key in self._keys and (sample or key not in self._for_samples_only)

    def holds(self, key: str, message: bytes, signature: str) -> bool:
        try:
            self._keys[key].verify(bytes.fromhex(signature), message)
        except InvalidSignature:
            return False
        return True


def read_keys(given: str) -> list[str]:
    """A key in hex or a `register_key`, or a file of such keys, or of `GET /v1/keys`'s answer."""
    if _is_key(given.strip()):
        return [given.strip()]
    wanted = "a `public_key` from /v1/keys (64 hex digits), or a file with that route's answer"
    text = _file_text(given, wanted)
    try:
        answer = json.loads(text)
        keys = [key["public_key"] for key in answer["keys"] + answer.get("imported_keys", [])]
        keys += [answer["register_key"]] if "register_key" in answer else []
        keys += answer.get("retired_register_keys", [])
    except (ValueError, LookupError, TypeError, RecursionError):
        keys = [word.strip('"') for word in text.split()]
    if not keys or not all(isinstance(key, str) and _is_key(key) for key in keys):
        raise UnreadableError(f"{given!r} holds something other than public keys. Give {wanted}.")
    return keys


def _is_key(text: str) -> bool:
    with suppress(ValueError):
        return bool(PUBLIC_KEY.fullmatch(text) or NoteKey.parse(text))
    return False


def read_receipts(given: str) -> list[Receipt]:
    """A receipt, or a file of receipts, or of the views that carry them."""
    if receipt := parse_receipt(given.strip().strip('"')):
        return [receipt]
    wanted = "a view's `receipt`, or a file of receipts"
    text = _file_text(given, wanted)
    words = re.findall(r'"receipt"\s*:\s*"([^"]*)"', text) or text.replace('"', " ").split()
    receipts = [parse_receipt(word) for word in words]
    if not receipts or None in receipts:
        raise UnreadableError(f"{given!r} holds something other than receipts. Give {wanted}.")
    return [receipt for receipt in receipts if receipt]


def read_inclusion(path: str) -> list[Json]:
    """A file with the answer of `GET /v1/tables/{id}/inclusion`, or of `…/tlog-proof`."""
    wanted = "a file with the answer of /v1/tables/{id}/inclusion or /v1/tables/{id}/tlog-proof"
    text = _file_text(path, wanted)
    with suppress(ValueError, RecursionError):
        answer = parse_tlog_proof(text) if text.startswith(HEADER) else json.loads(text)
        if isinstance(answer, dict) and answer.keys() >= {"entry", "proof", "checkpoint"}:
            return [answer]
    raise UnreadableError(f"{path!r} holds something other than a proof. Give {wanted}.")


def _file_text(path: str, wanted: str) -> str:
    try:
        with Path(path).open("rb") as file:
            raw = file.read(_LARGEST_FILE)
    except (OSError, ValueError):
        raise UnreadableError(f"Cannot use {path!r:.120}. Give {wanted}.") from None
    return raw.decode(json.detect_encoding(raw), errors="replace")
