"""The public files of C2SP tlog-tiles: tiles of hashes, and bundles of leaves."""

import re

from zole_service.features.register.merkle import HASH_BYTES, TILE_WIDTH, Tile
from zole_service.features.register.register import Register
from zole_service.problems import ProblemError

_PATH = re.compile(r"(entries|[0-9]{1,2})/((?:x[0-9]{3}/){0,6}[0-9]{3})(?:\.p/([1-9][0-9]{0,2}))?")
_LEAF_LENGTH = HASH_BYTES.to_bytes(2)


def read_tile(register: Register, path: str) -> bytes:
    """What is served at `tile/PATH`. Each tile has one spelling, and never changes."""
    if found := _PATH.fullmatch(path):
        is_bundle, number = found[1] == "entries", int(re.sub("[x/]", "", found[2]))
        tile = Tile(0 if is_bundle else int(found[1]), number, int(found[3] or TILE_WIDTH))
        if tile.path == path.replace("entries", "0") and tile.width <= tile.width_at(
            register.head().size
        ):
            if is_bundle:
                return b"".join(_LEAF_LENGTH + leaf for leaf in register.store.leaves(tile))
            return register.store.tile(tile)
    detail = "The register has no such tile. Work out its path from the checkpoint's size."
    raise ProblemError(404, "tile_not_found", detail)
