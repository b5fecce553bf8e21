"""Remembering the verification of a long table, which cannot change while its head stays."""

import threading
import time
from collections.abc import Callable

from zole_service.features.audit.reports import Report
from zole_service.features.audit.trust import Trust
from zole_service.features.tables.repository import Loaded
from zole_service.recent import Recent

_LONG = 2_000  # Events. A shorter table is checked afresh each time.
_KEEP_SECONDS = 600  # After that, damage to the stored history is noticed again.
_KEPT = 1_000


class VerdictCache:
    """One process's reports. Requests for the same table wait for the first one's."""

    def __init__(self) -> None:
        self._slots: Recent[object, tuple[threading.Lock, list[Report]]] = Recent(_KEPT)

    def get(self, loaded: Loaded, trust: Trust, verify: Callable[[], Report]) -> Report:
        if loaded.head.seq < _LONG:
            return verify()
        period = time.monotonic() // _KEEP_SECONDS
        key = loaded.head.hash, period, *trust.public_keys
        lock, made = self._slots.get(key) or self._slots.put(key, (threading.Lock(), []))
        with lock:
            if not made:
                made.append(verify())
            return made[0]
