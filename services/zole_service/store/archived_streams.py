"""Streams, wherever they are kept."""

from zole_service.history.keyring import Keyring
from zole_service.settings import Settings
from zole_service.store.connection import Client
from zole_service.store.streams import Streams


class ArchivedStreams(Streams):
    def __init__(self, client: Client, keyring: Keyring, settings: Settings) -> None:
        super().__init__(client, keyring)
