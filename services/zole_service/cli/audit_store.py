"""The store for the length of one command, whether or not the service is running on it."""

from zole_service.app import Service
from zole_service.cli.stores import existing_service
from zole_service.eventstore.keyring import Keyring
from zole_service.settings import Settings


def open_store(settings: Settings, *, may_be_new: bool = False) -> Service:
    """Only a command that fills a store may take an empty data folder for a new service."""
    if may_be_new:
        Keyring(settings.data_dir)
    return existing_service(settings)
