"""A cut: where every history ended at one moment, found while play goes on and with no clock.

Every shard is frozen, so that appends meet a conflict and try again. Once all are frozen, which is
the moment of the cut, each is switched to recording: the first write to a history then saves where
it ended. So a history's end is the saved one, or else its present one. A mark lapses by itself if
its backup dies, and each backup has its own.
"""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import islice
from typing import Any, TypeAlias

from redis import RedisError

from zole_service.eventstore.keys import cuts_key
from zole_service.redis import layout
from zole_service.redis.protocol import Client
from zole_service.redis.scripts import Scripts

# The id of each stream's last entry, by its key.
Ends: TypeAlias = dict[bytes, bytes]
ListStreams: TypeAlias = Callable[[], Iterable[bytes]]

NOT_BEGUN = b"0-0"  # The end of a history that began after the cut.
ARCHIVED = b"+"  # The end of one that was archived before the cut, and is no stream.
CUT_KEYS = re.compile(rb"zole:\{\d+\}:cuts(:\w+)?")

_FREEZE_MS = (1_000, 2_000, 4_000)  # The longest that writes wait, at each attempt.
_RECORD_MS = 3_600_000  # To list the streams, and not to copy them.
_BATCH = 256

_lua = Scripts(__file__)


class CutLapsedError(RedisError):
    def __init__(self) -> None:
        super().__init__("it answered too slowly for a backup of one moment. Run this again.")


def take_cut(client: Client, streams: ListStreams) -> Ends:
    """Cursors are followed here, so the caller must check a `ServerWatch` afterwards."""
    for freeze_ms in _FREEZE_MS:
        cut = layout.new_id()
        try:
            _on_every_shard(client, "frozen", cut, freeze_ms)
            if None in _on_every_shard(client, "recording", cut, _RECORD_MS):
                continue
            ends = _present_ends(client, streams())
            if None not in (saved := _on_every_shard(client, "read", cut)):
                for pairs in saved:
                    ends.update(zip(pairs[::2], pairs[1::2], strict=True))
                return ends
        finally:
            with suppress(RedisError):  # The marks lapse anyway.
                _on_every_shard(client, "end", cut)
    raise CutLapsedError


def cut_if_still(client: Client, streams: ListStreams) -> Ends | None:
    """A cut that writes nothing and needs no help from writers. None if the histories keep moving.

    Histories only grow, so two equal readings are how they all stood in between.
    """
    ends = _present_ends(client, streams())
    for _ in range(3):
        before, ends = ends, _present_ends(client, streams())
        if ends == before:
            return ends
    return None


def _on_every_shard(client: Client, step: str, cut: str, life_ms: int = 0) -> list[Any]:
    keys = map(cuts_key, range(layout.SHARDS))
    calls = [((key, f"{key}:{cut}"), (step, cut, life_ms)) for key in keys]
    return _lua.run_many(client, "cut_step", calls)


def _present_ends(client: Client, streams: Iterable[bytes]) -> Ends:
    ends, keys = {}, iter(streams)
    while batch := list(islice(keys, _BATCH)):
        commands = [("XREVRANGE", key, "+", "-", "COUNT", 1) for key in batch]
        for key, last in zip(batch, client.execute_many(commands, raises=False), strict=True):
            if not isinstance(last, Exception):
                ends[key] = last[0][0] if last else NOT_BEGUN
            elif "WRONGTYPE" in str(last):
                ends[key] = ARCHIVED
            else:
                raise last
    return ends
