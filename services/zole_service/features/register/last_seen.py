"""The latest head that this host has seen, in a file: a Redis that loses entries cannot say so."""

from contextlib import suppress
from hashlib import sha256

import structlog

from zole_service.features.register.head import RegisterHead
from zole_service.settings import StoreSettings
from zole_service.whole_files import folder_locked, written_whole

_log = structlog.get_logger()


class LastSeen:
    """Where the data folder cannot be written, each process remembers only what it saw itself."""

    def __init__(self, settings: StoreSettings) -> None:
        # One for each Redis, so that a trial restore beside the live service is not taken for it.
        store = sha256((settings.redis_url or "").encode()).hexdigest()[:8]
        self.path = settings.data_dir / f"register-{store}.json"
        self._unsaved: RegisterHead | None = None

    def read(self) -> RegisterHead:
        if self._unsaved is None:
            with suppress(OSError, ValueError, TypeError):
                return RegisterHead.unpack(self.path.read_bytes())
        return self._unsaved or RegisterHead()

    def advance(self, before: RegisterHead, head: RegisterHead) -> None:
        """Keep `head`, which was found to follow `before`, unless a later one got there first."""
        try:
            with folder_locked(self.path.parent):
                if self._is_news(before, head):
                    with written_whole(self.path) as file:
                        file.write(head.pack())
                    self._unsaved = None
        except OSError as error:
            if self._unsaved is None:
                _log.warning("register_head_not_kept", path=str(self.path), error=error.strerror)
            if self._is_news(before, head):
                self._unsaved = head

    def _is_news(self, before: RegisterHead, head: RegisterHead) -> bool:
        kept = self.read()
        return kept == before or (kept.breaks == head.breaks and kept.size < head.size)
