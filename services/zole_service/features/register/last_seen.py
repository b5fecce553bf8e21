"""The latest head that this host has seen, in a file: a Redis that loses entries cannot say so."""

from contextlib import suppress
from functools import cached_property
from pathlib import Path

import structlog

from zole_service.features.register.head import RegisterHead
from zole_service.redis.protocol import Client
from zole_service.settings import StoreSettings
from zole_service.store_format import store_id
from zole_service.whole_files import folder_locked, written_whole

_log = structlog.get_logger()


class LastSeen:
    """Where the data folder cannot be written, each process remembers only what it saw itself."""

    def __init__(self, settings: StoreSettings, client: Client) -> None:
        self._settings, self._client = settings, client
        self._unsaved: RegisterHead | None = None

    @cached_property
    def path(self) -> Path:
        """One for each store, so that a trial restore beside the live one is not taken for it."""
        return self._settings.data_dir / f"register-{store_id(self._client, self._settings)}.json"

    def longest_of_any_store(self) -> RegisterHead:
        """For a store with no entries, which may have replaced any other that had these keys."""
        heads = map(_read, self._settings.data_dir.glob("register-*.json"))
        return max([self.read(), *heads], key=lambda head: head.size)

    def read(self) -> RegisterHead:
        return self._unsaved or _read(self.path)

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


def _read(path: Path) -> RegisterHead:
    with suppress(OSError, ValueError, TypeError):
        return RegisterHead.unpack(path.read_bytes())
    return RegisterHead()
