"""The transparency logs in which the register is published, one after another.

A log must never sign two checkpoints that contradict each other, and witnesses know it by one key.
So a break or a new key ends a log and starts another, under a new origin. The new log's tree is the
whole register as it now is, so an entry has the same index in every log that holds it.
"""

import secrets
from base64 import b64encode

from zole.codec import Json
from zole_service.eventstore.keyring import Keyring
from zole_service.features.register.checkpoints import NoteKey
from zole_service.features.register.head import RegisterHead

ORIGIN_PREFIX = "zole-register/"  # A log's id follows it.


def url_prefix(origin: str) -> str:
    """The path under which a log's checkpoint and tiles are served."""
    return f"/v1/register/logs/{origin.removeprefix(ORIGIN_PREFIX)}"


def keys_of_logs(keyring: Keyring, head: RegisterHead) -> list[NoteKey]:
    """The key of each log, the first log's first. A key's name is its log's origin."""
    origin = ORIGIN_PREFIX + keyring.mac("register-origin", b"").hex()[:16]
    first = NoteKey(origin, bytes.fromhex(keyring.register_public_keys[-1].public_key))
    return [first, *(NoteKey.parse(log.key) for log in head.logs)]


def register_keys(keyring: Keyring, head: RegisterHead) -> list[NoteKey]:
    """The present log's key, and then every key that signed older checkpoints."""
    keys = keys_of_logs(keyring, head)
    # Under release 1.0.0, each signing key in turn signed the first log.
    signing = [NoteKey(keys[0].name, bytes.fromhex(k.public_key)) for k in keyring.public_keys]
    return keys[::-1] + (signing[signing.index(keys[0]) + 1 :] if keys[0] in signing else [])


def intact_size(head: RegisterHead, number: int) -> int:
    """How many entries of a log the register still has. The first log has the number 0."""
    began = head.logs[number - 1].declared_in if number else -1
    cuts = [each.kept for each in head.breaks if each.declared_in > began]
    return min([head.size, *cuts, *(log.kept for log in head.logs[number:])])


def declare_log(keyring: Keyring, last: RegisterHead) -> Json:
    """The fields with which an entry starts a new log, after the one that ended at `last`."""
    origin = ORIGIN_PREFIX + secrets.token_hex(8)
    return {
        "log": origin,
        "register_key": str(NoteKey(origin, bytes.fromhex(keyring.register_key.public_key))),
        "previous": {
            "origin": keys_of_logs(keyring, last)[-1].name,
            "size": last.size,
            "root": b64encode(last.root).decode(),
        },
    }
