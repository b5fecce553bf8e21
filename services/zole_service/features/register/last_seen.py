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

    def of_every_store(self) -> list[RegisterHead]:
        """A store may have replaced any other that had this data folder. It needs no Redis."""
        return [_read(path) for path in self._settings.data_dir.glob("register-*.json")]

    def read(self) -> RegisterHead:
        return self._unsaved or _read(self.path)

    def advance(self, before: RegisterHead, head: RegisterHead) -> bool:
        """Keep `head`, which was found to follow `before`. False if another got there first."""
        try:
            with folder_locked(self.path.parent):
                if self.read() == before:
                    with written_whole(self.path) as file:
                        file.write(head.pack())
                    self._unsaved = None
                    return True
        except OSError as error:
            if self._unsaved is None:
                _log.warning("register_head_not_kept", path=str(self.path), error=error.strerror)
            if self.read() == before:
                self._unsaved = head
        return self.read() == head


def _read(path: Path) -> RegisterHead:
    with suppress(OSError, ValueError, TypeError):
        return RegisterHead.unpack(path.read_bytes())
    return RegisterHead()
