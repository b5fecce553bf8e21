"""A notice as its feed stores it: JSON, or 24 bytes for `your_turn`, which is the commonest."""

import re
import struct
from functools import cache

import orjson

from zole.codec import Json
from zole.instants import format_instant
from zole_service.features.messages.notice_types import Notice, YourTurn

# The mark, the table, the seat, the turn's number, and the deadline or 0.
_YOUR_TURN, _MARK = struct.Struct(">c10sBIQ"), b"T"


def type_of(kind: type[Notice]) -> str:
    return _snake_case(kind.__name__)


@cache
def _snake_case(name: str) -> str:
    return re.sub("(?<=.)(?=[A-Z])", "_", name).lower()


def pack(notice: Notice) -> bytes:
    if isinstance(notice, YourTurn):
        table = bytes.fromhex(notice.table)
        return _YOUR_TURN.pack(_MARK, table, notice.seat, notice.turn, notice.deadline or 0)
    body = {"type": type_of(type(notice)), **vars(notice)}
    body.pop("invite", None)
    return orjson.dumps(body)


def unpack(packed: bytes) -> Json:
    """The notice as clients get it."""
    if not packed.startswith(_MARK):
        return dict(orjson.loads(packed))
    _, table, seat, turn, deadline = _YOUR_TURN.unpack(packed)
    return {
        "type": type_of(YourTurn),
        "table": table.hex(),
        "seat": seat,
        "turn": turn,
        "deadline": format_instant(deadline) if deadline else None,
    }
