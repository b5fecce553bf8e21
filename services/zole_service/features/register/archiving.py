"""Moving the register's old entries, and their leaves, out of Redis, a bundle at a time."""

from collections.abc import Iterator

from zole.instants import Instant
from zole_service.features.register import keys
from zole_service.features.register.archive_files import BundleFiles, bundle_name
from zole_service.features.register.entries import DamagedRegisterError, booked_at
from zole_service.features.register.merkle import TILE_WIDTH, Tile
from zole_service.features.register.store import RegisterStore
from zole_service.redis.protocol import Client
from zole_service.redis.scripts import Scripts

_lua = Scripts(__file__)


class BundleArchiver:
    def __init__(self, client: Client, store: RegisterStore, files: BundleFiles) -> None:
        self._client, self._store, self._files = client, store, files

    def archive(self, booked_by: Instant) -> Iterator[int]:
        """Yields each bundle's number once its file is synced and read back, and it has left Redis.

        The last entry always stays, since its id says how long the register is.
        """
        size = self._store.load().head.size
        oldest = self._client.xrange(keys.ENTRIES, "-", "+", count=1)
        first = int(oldest[0][0].partition(b"-")[0]) - 1 if oldest else 0
        for number in range(first // TILE_WIDTH, (size - 1) // TILE_WIDTH):
            stop = (number + 1) * TILE_WIDTH
            entries = list(self._store.entries(stop - TILE_WIDTH, stop))
            if booked_at(entries[-1]) > booked_by:
                return
            name = bundle_name(entries)
            self._files.write(number, name, entries)
            if self._files.read(number, name) != entries:
                raise DamagedRegisterError(f"the file of bundle {number} did not read back")
            touched = keys.ENTRIES, keys.ARCHIVED, keys.tile_key(Tile(0, number))
            _lua.run(self._client, "archive", touched, number, name, f"{stop + 1}-0")
            yield number
