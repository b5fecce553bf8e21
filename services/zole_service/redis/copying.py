"""Keys as plain values, read and written with ordinary commands that every Redis and Valkey has."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any, NamedTuple

from redis import ResponseError

from zole_service.redis.protocol import Client

KINDS = ("string", "hash", "list", "set", "zset", "stream")
_KEYS = 100
_ROWS = 256
_ADD = {"string": "SET", "hash": "HSET", "list": "RPUSH", "set": "SADD", "zset": "ZADD"}


class Piece(NamedTuple):
    """Some of one key. A row is a value, a field and value, a score and member, or an entry.

    A `first` piece starts its key afresh, so a key that is read again does no harm.
    """

    key: bytes
    kind: str
    expires_at: int | None
    first: bool
    rows: list[list[bytes]]


def read_keys(
    client: Client, keys: Iterable[bytes], ends: Mapping[bytes, bytes] | None = None
) -> Iterator[Piece]:
    """A stream is copied up to its entry in `ends`, or as it was at some moment.

    Other kinds may be a blend of several moments.

    Cursors are followed here, so the caller must check a `ServerWatch` afterwards.
    """
    keys, ends = iter(keys), ends or {}
    while batch := list(islice(keys, _KEYS)):
        looks = client.pipeline(transaction=False)
        for key in batch:
            looks.type(key)
            looks.pexpiretime(key)
        found = looks.execute()
        starts = [
            Piece(key, kind.decode(), expiry if expiry >= 0 else None, True, [])
            for key, kind, expiry in zip(batch, found[::2], found[1::2], strict=True)
            if kind != b"none"
        ]
        reads = client.pipeline(transaction=False)
        for start in starts:
            _ask(reads, start, 0, ends.get(start.key, b"+"))
        for start, reply in zip(starts, reads.execute(raise_on_error=False), strict=True):
            try:
                yield from _pieces(client, start, reply, ends.get(start.key, b"+"))
            except ResponseError as error:
                if "WRONGTYPE" not in str(error):
                    raise
                yield from read_keys(client, [start.key])  # Its table was archived just now.


def write_pieces(client: Client, pieces: Iterable[Piece]) -> None:
    pipeline, waiting = client.pipeline(transaction=False), 0
    for key, kind, expires_at, first, rows in pieces:
        if first:
            pipeline.execute_command("DEL", key)
        if kind == "stream":
            for row in rows:
                pipeline.execute_command("XADD", key, *row)
        else:
            pipeline.execute_command(_ADD[kind], key, *chain.from_iterable(rows))
        if expires_at is not None:
            pipeline.execute_command("PEXPIREAT", key, expires_at)
        if (waiting := waiting + len(rows)) >= 4 * _ROWS:
            _send(pipeline)
            waiting = 0
    _send(pipeline)


def _send(pipeline: Any) -> None:
    # Left to raise, the pipeline would quote the command, and with it a secret.
    for reply in pipeline.execute(raise_on_error=False):
        if isinstance(reply, Exception):
            raise reply


def _pieces(client: Client, piece: Piece, reply: Any, end: bytes) -> Iterator[Piece]:
    cursor = 0
    while True:
        if isinstance(reply, Exception):
            raise reply
        rows, cursor = _rows(piece.kind, reply, cursor)
        if rows:
            yield piece._replace(rows=rows)
            piece = piece._replace(first=False)
        if not cursor:
            return
        reply = _ask(client, piece, cursor, end)


def _ask(client: Any, piece: Piece, cursor: Any, end: bytes) -> Any:
    match piece.kind:
        case "string":
            return client.get(piece.key)
        case "hash":
            return client.hscan(piece.key, cursor, count=_ROWS)
        case "set":
            return client.sscan(piece.key, cursor, count=_ROWS)
        case "zset":
            return client.zscan(piece.key, cursor, count=_ROWS)
        case "list":
            return client.lrange(piece.key, cursor, cursor + _ROWS - 1)
        case "stream":
            return client.xrange(piece.key, cursor or "-", end, count=_ROWS)
    raise ResponseError(f"the key {piece.key!r} is a {piece.kind}, which zole never writes")


def _rows(kind: str, reply: Any, cursor: Any) -> tuple[list[list[bytes]], Any]:
    """With the cursor to go on from, which is 0 at the end."""
    match kind:
        case "string":
            return [] if reply is None else [[reply]], 0
        case "hash":
            return [list(pair) for pair in reply[1].items()], reply[0]
        case "set":
            return [[member] for member in reply[1]], reply[0]
        case "zset":
            return [[repr(score).encode(), member] for member, score in reply[1]], reply[0]
        case "list":
            return [[value] for value in reply], cursor + _ROWS if len(reply) == _ROWS else 0
    rows = [[entry_id, *chain.from_iterable(fields.items())] for entry_id, fields in reply]
    return rows, b"(" + rows[-1][0] if len(rows) == _ROWS else 0
