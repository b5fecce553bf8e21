"""A table's state at one point of its history. It is only a shortcut, and may be deleted."""

import hmac
import zlib
from typing import NamedTuple

import orjson

from zole.codec import from_json, to_json
from zole.state import Table
from zole_service.eventstore.envelope import Head
from zole_service.eventstore.keyring import Keyring

# Change the number whenever `evolve` would give another state; older snapshots are then ignored.
_PURPOSE = "snapshot-1"
_MAC_BYTES = 16


class Snapshot(NamedTuple):
    table: Table
    head: Head


def pack_snapshot(table_id: str, snapshot: Snapshot, keyring: Keyring) -> bytes:
    body = zlib.compress(orjson.dumps([tuple(snapshot.head), to_json(snapshot.table)]))
    return _mac(table_id, body, keyring) + body


def unpack_snapshot(table_id: str, packed: bytes, keyring: Keyring) -> Snapshot | None:
    """None for a snapshot that is forged, damaged, or of another release."""
    mac, body = packed[:_MAC_BYTES], packed[_MAC_BYTES:]
    if not hmac.compare_digest(mac, _mac(table_id, body, keyring)):
        return None
    head, table = orjson.loads(zlib.decompress(body))
    try:
        return Snapshot(from_json(Table, table), Head(*head))
    except ValueError:
        return None


def _mac(table_id: str, body: bytes, keyring: Keyring) -> bytes:
    return keyring.mac(_PURPOSE, table_id.encode() + body)[:_MAC_BYTES]
