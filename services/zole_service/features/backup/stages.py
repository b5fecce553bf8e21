"""The order in which keys are copied, and what they count as, by what features declare."""

import re
from collections.abc import Iterator

from zole_service.eventstore.cuts import CUT_KEYS
from zole_service.eventstore.envelope import EventFormat
from zole_service.eventstore.repository import repositories
from zole_service.feature_list import Features
from zole_service.lifecycle import KeyGroup, Stage
from zole_service.redis import layout
from zole_service.redis.protocol import Client

ALL_KEYS = "zole:*"


class KeySorter:
    """Tells each key's stage in a backup, and what it is counted as."""

    def __init__(self, features: Features) -> None:
        self._aggregates = [repository.aggregate for repository in repositories(features)]
        self._groups = [
            (re.compile(g.pattern.encode()), g) for g in features.collect("hooks", KeyGroup)
        ]
        kinds = [f"{aggregate.keys.kind}s" for aggregate in self._aggregates]
        self.counted = [
            *kinds,
            *(f"archived_{kind}" for kind in kinds),
            *(g.counted_as for _, g in self._groups if g.counted_as),
        ]

    def history(self, key: bytes) -> tuple[EventFormat, str] | None:
        """The kind and the id of the history that this key is, if it is one."""
        return next(((a.events, id) for a in self._aggregates if (id := a.keys.id_of(key))), None)

    def group(self, key: bytes) -> KeyGroup:
        if history := self.history(key):
            return KeyGroup("", Stage.HISTORIES, f"{history[0].kind}s")
        return next(
            (g for pattern, g in self._groups if pattern.fullmatch(key)), KeyGroup("", Stage.OTHERS)
        )

    def keys_of(self, stage: Stage, client: Client) -> Iterator[bytes]:
        """Without the store's stamp, which a restore writes itself, or the marks of any cut."""
        for key in client.scan_iter(match=ALL_KEYS, count=1000):
            is_copied = key != layout.STORE.encode() and not CUT_KEYS.fullmatch(key)
            if is_copied and self.group(key).stage is stage:
                yield key
